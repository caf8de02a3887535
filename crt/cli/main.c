/* Reads the command line and hands it to a command. */
#include <string.h>
#include <windows.h>

#include "base/attributes.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/words.h"
#include "options/process.h"
#include "pe/locate.h"

#define LINES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct command commands[] = {
    {
        .name = "run",
        .run = run_command,
        .scope = OPTIONS_RUN,
        .starts_program = true,
        .usage = "[OPTION...] [--] PROGRAM [ARGUMENT...]",
        .summary = "Run an x64 or x86 program on crtheap.",
        .details = LINES("A bare name is looked for in the current folder, then on PATH. Arguments, standard",
                         "streams, Ctrl-C and the exit code pass through unchanged."),
    },
    {
        .name = "check",
        .run = check_command,
        .scope = OPTIONS_CHECK,
        .starts_program = true,
        .usage = "[OPTION...] [--] PROGRAM [ARGUMENT...]",
        .summary = "Find leaks and heap corruption in an x64 or x86 program.",
        .details =
            LINES("The report goes to standard error. Build with -g, or keep the PDB, for source lines.",
                  "The exit code is 23 when there is a finding, and otherwise the program's own."),
    },
    {
        .name = "patch",
        .run = patch_command,
        .scope = OPTIONS_PATCH,
        .usage = "[OPTION...] PROGRAM -o FILE",
        .summary = "Write a copy of a program that loads crtheap by itself.",
        .details =
            LINES("crtheap.dll is put beside the copy unless it is there. The options are stored in the",
                  "copy, where " OPTIONS_VARIABLE " can override them. A signature becomes void."),
    },
    {
        .name = "inspect",
        .run = inspect_command,
        .scope = OPTIONS_INSPECT,
        .usage = "[OPTION...] FILE",
        .summary = "Show each module's C runtime, and whether crtheap covers it.",
        .details =
            LINES("FILE is a program or a DLL. Its imports are followed; nothing is run. It also tells when",
                  "crtheap's import library was named after the C runtime, and so went unused."),
    },
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    }
    return NULL;
}

static int unknown_command(const char *word)
{
    return fail(EXIT_USAGE, "unknown %s '%s'; see 'crtheap --help'", word[0] == '-' ? "option" : "command",
                word);
}

/* Takes `word`, and from `*line` its value if it has one. */
static int take_option(const struct command *command, struct options *options, const char *word,
                       const wchar_t **line)
{
    char buffer[OPTIONS_ERROR_CAPACITY];
    const wchar_t *after_next = *line;
    unsigned taken = options_take(options, command->scope, word, take_word(&after_next), &TEXT_IN(buffer));
    if (taken == 0)
        return fail(EXIT_USAGE, "%s; see 'crtheap %s --help'", buffer, command->name);
    if (taken == 2)
        *line = after_next;
    return 0;
}

static int read_invocation(const struct command *command, const wchar_t *line, struct invocation *call)
{
    bool options_ended = false;
    int failure = 0;
    for (const char *word; !failure && (word = take_word(&line));) {
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-') {
            failure = take_option(command, &call->options, word, &line);
        } else if (call->operand) {
            failure =
                fail(EXIT_USAGE, "unexpected argument '%s'; see 'crtheap %s --help'", word, command->name);
        } else {
            call->operand = word;
            if (command->starts_program)
                break;
        }
    }
    call->arguments = line;
    return failure;
}

static int invoke(const struct command *command, const wchar_t *line)
{
    struct invocation call = {0};
    if (command->starts_program)
        call.options = *process_options();
    else
        options_init(&call.options);
    int failure = read_invocation(command, line, &call);
    if (failure)
        return failure;
    if (call.options.help) {
        print_command_help(command);
        return 0;
    }
    bool needs_operand = command->scope != OPTIONS_CHECK || !call.options.findings;
    if (call.operand ? !call.operand[0] : needs_operand)
        return fail(EXIT_USAGE, "no program was named; usage: crtheap %s %s", command->name, command->usage);
    return command->run(&call);
}

static int help(const char *topic)
{
    const struct command *command = topic ? find_command(topic) : NULL;
    if (topic && !command)
        return unknown_command(topic);
    if (command)
        print_command_help(command);
    else
        print_overview(commands, COUNT_OF(commands));
    return 0;
}

int main(void)
{
    const wchar_t *line = skip_program_name(GetCommandLineW());
    const char *word = take_word(&line);
    if (!word)
        return fail(EXIT_USAGE, "no command was given; see 'crtheap --help'");
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0 ||
        strcmp(word, "/?") == 0)
        return help(take_word(&line));
    if (strcmp(word, "--version") == 0) {
        print_line("crtheap " CRTHEAP_COMMAND_VERSION " (%s)", pe_architecture_name(PE_THIS_IS_64));
        return 0;
    }
    if (strcmp(word, "inject") == 0)
        return inject_command(line);
    const struct command *command = find_command(word);
    return command ? invoke(command, line) : unknown_command(word);
}
