/* The storage of std::exception's message. */
#include "contract/probe.h"

#include <string.h>

struct message {
    const char *what;
    unsigned char do_free;
};

static const char *origin_of(const char *what, const char *source, const char *before)
{
    if (what == NULL)
        return "NULL";
    if (what == source)
        return "shared";
    if (what == before)
        return "untouched";
    return source != NULL && strcmp(what, source) == 0 ? "copy" : "wrong";
}

static void say_message(const struct message *message, const char *source, const char *before)
{
    say(" what=%s do_free=%d", origin_of(message->what, source, before), message->do_free);
}

static void copy(const char *what, unsigned char do_free)
{
    static const char before[] = "stale";
    struct message from, to = {before, 0};
    memset(&from, 0xFF, sizeof from); /* the padding after the flag must not count */
    from.what = what;
    from.do_free = do_free;
    begin_case(CORE);
    if (what != NULL)
        say("__std_exception_copy({\"%s\", %d}) ->", what, do_free);
    else
        say("__std_exception_copy({NULL, %d}) ->", do_free);
    WATCH("__std_exception_copy", (word)&from, (word)&to);
    say_message(&to, what, before);
    say_flag("source_kept", from.what == what && from.do_free == do_free);
    say_effects(0, 0);
    CALL("__std_exception_destroy", (word)&to);
}

static void copy_comes_from_malloc(void)
{
    struct message from = {"hello", 1}, to = {0};
    begin_case(CORE);
    say("__std_exception_copy result passed to _msize and free ->");
    CALL("__std_exception_copy", (word)&from, (word)&to);
    say_flag("fits", CALL("_msize", (word)to.what) == sizeof "hello");
    WATCH("free", (word)to.what);
    say_effects(0, 0);
}

static void destroy(const char *kind, const char *what, unsigned char do_free)
{
    struct message message = {what, do_free};
    begin_case(CORE);
    say("__std_exception_destroy({%s, %d}) ->", kind, do_free);
    WATCH("__std_exception_destroy", (word)&message);
    say_message(&message, NULL, what);
    say_effects(0, 0);
}

void probe_exception_messages(void)
{
    copy("hello", 0);
    copy("hello", 1);
    copy("hello", 0x42);
    copy("", 1);
    copy(NULL, 0);
    copy(NULL, 1);
    copy_comes_from_malloc();
    destroy("literal", "hello", 0);
    destroy("block", (const char *)CALL("calloc", 1, 16), 1);
    destroy("NULL", NULL, 0);
    destroy("NULL", NULL, 1);
}
