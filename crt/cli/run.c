/* crtheap run: a program on the release heap. */
#include "cli/commands.h"
#include "cli/launch.h"

int run_command(struct invocation *call)
{
    int exit_code;
    launch(call, L"crtheap.dll", &exit_code);
    return exit_code;
}
