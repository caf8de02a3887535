/* The new handler and the new mode. */
#include "contract/probe.h"

#include <windows.h>

static int other_handler(size_t size)
{
    (void)size;
    return 0;
}

static void initial_state(void)
{
    begin_case(CORE);
    say("initial state -> mode=%d", (int)CALL("_query_new_mode", 0));
    say(" handler=%s", CALL("_query_new_handler", 0) ? "set" : "NULL");
}

static void handler_sequence(void)
{
    word first = scripted_handler(0, 0);
    begin_case(CORE);
    say("_set_new_handler sequence ->");
    say_flag("first_returns_NULL", !CALL("_set_new_handler", first));
    say_flag("query", CALL("_query_new_handler", 0) == first);
    say_flag("second_returns_first", CALL("_set_new_handler", (word)other_handler) == first);
    say_flag("clear_returns_second", WATCH("_set_new_handler", 0) == (word)other_handler);
    say_flag("cleared", !CALL("_query_new_handler", 0));
    say_effects(0, 0);
}

static void change_mode(int from, int to)
{
    begin_case(CORE);
    CALL("_set_new_mode", (word)from);
    say("_set_new_mode(%d) from %d -> %d", to, from, (int)WATCH("_set_new_mode", (word)to));
    say(" now=%d", (int)CALL("_query_new_mode", 0));
    say_effects(0, 0);
}

/* `answer` is NULL for no handler. */
static void call_handler(size_t size, int mode, const int *answer)
{
    begin_case(CORE);
    say("_callnewh(");
    say_size(size);
    if (answer != NULL)
        say(") mode=%d answer=%d ->", mode, *answer);
    else
        say(") mode=%d no handler ->", mode);
    CALL("_set_new_handler", answer != NULL ? scripted_handler(*answer, 2) : 0);
    CALL("_set_new_mode", (word)mode);
    say(" %d", (int)WATCH("_callnewh", size));
    say_effects(0, size);
}

static void mode_without_handler(void)
{
    begin_case(CORE);
    CALL("_set_new_handler", 0);
    CALL("_set_new_mode", 1);
    say("malloc(HUGE) mode=1 no handler -> %s", WATCH("malloc", HUGE_SIZE) ? "block" : "NULL");
    say_effects(SYSTEM_SETS_LAST_ERROR, 0);
}

static DWORD WINAPI install(void *unused)
{
    (void)unused;
    CALL("_set_new_handler", (word)other_handler);
    CALL("_set_new_mode", 1);
    say("one thread sets handler and mode -> done");
    return 0;
}

static void shared_by_threads(void)
{
    CALL("_set_new_mode", 0);
    begin_case(CORE);
    HANDLE thread = CreateThread(NULL, 0, install, NULL, 0, NULL);
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);

    begin_case(CORE);
    say("another thread sees them ->");
    say_flag("handler", CALL("_set_new_handler", 0) == (word)other_handler);
    say_flag("mode", (int)CALL("_set_new_mode", 0) == 1);
}

void probe_handlers(void)
{
    initial_state();
    handler_sequence();

    static const int changes[][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 2}, {1, 2}, {1, -1}};
    for (size_t i = 0; i < ARRAYSIZE(changes); i++)
        change_mode(changes[i][0], changes[i][1]);

    call_handler(10, 0, NULL);
    call_handler(10, 1, NULL);
    call_handler(10, 0, &(int){0});
    call_handler(10, 0, &(int){1});
    call_handler(10, 1, &(int){1});
    call_handler(10, 0, &(int){42});
    call_handler(10, 0, &(int){-1});
    call_handler(0, 0, &(int){1});
    call_handler(SIZE_MAX, 0, &(int){1});

    mode_without_handler();
    shared_by_threads();
}
