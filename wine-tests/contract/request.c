#include "contract/request.h"

#include <string.h>

struct function {
    const char *name, *release;
    bool expands, takes_block, takes_count, takes_alignment, takes_offset;
};

static struct function function_named(const char *name)
{
    struct function function = {
        .name = name,
        .release = strstr(name, "_base") ? "_free_base" : "free",
        .expands = strcmp(name, "_expand") == 0,
        .takes_count = strstr(name, "calloc") != NULL,
        .takes_alignment = strstr(name, "_aligned") != NULL,
        .takes_offset = strstr(name, "_offset") != NULL,
    };
    function.takes_block = function.expands || strstr(name, "realloc") || strstr(name, "recalloc");
    if (function.takes_alignment)
        function.release = "_aligned_free";
    return function;
}

/* Leaves other bytes than zero in free memory, so that zeros cannot be luck. */
static void soil_heap(void)
{
    enum { BLOCKS = 64, STEP = 16 };
    word blocks[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = CALL("malloc", STEP * (i + 1));
        fill(blocks[i], STEP * (i + 1));
    }
    for (size_t i = 0; i < BLOCKS; i++)
        CALL("free", blocks[i]);
}

static word make_old_block(const struct function *function, const struct request *request)
{
    if (request->old == 0) {
        say("NULL, ");
        return 0;
    }
    size_t alignment = request->alignment, offset = request->offset;
    say("block[%u", (unsigned)request->old);
    if (request->old_alignment != 0) {
        alignment = request->old_alignment;
        offset = request->old_offset;
        say(" align %u offset %u", (unsigned)alignment, (unsigned)offset);
    }
    say("], ");
    word block = function->takes_alignment ? CALL("_aligned_offset_malloc", request->old, alignment, offset)
                                           : CALL("malloc", request->old);
    fill(block, request->old);
    return block;
}

static void prepare_call(const struct function *function, const struct request *request, word *arguments)
{
    say("%s(", function->name);
    if (function->takes_block)
        *arguments++ = make_old_block(function, request);
    const bool taken[] = {function->takes_count, true, function->takes_alignment, function->takes_offset};
    const size_t values[] = {request->count, request->size, request->alignment, request->offset};
    const char *separator = "";
    for (size_t i = 0; i < sizeof taken / sizeof taken[0]; i++) {
        if (!taken[i])
            continue;
        say("%s", separator);
        say_size(*arguments++ = values[i]);
        separator = ", ";
    }
    say(") mode=%d", request->mode);
    if (request->retries != 0)
        say(" retries=%d", request->retries);
    say(" ->");
    CALL("_set_new_handler", scripted_handler(1, request->retries));
    CALL("_set_new_mode", (word)request->mode);
}

static void describe_block(const struct function *function, const struct request *request, word block,
                           size_t total)
{
    size_t kept = total < request->old ? total : request->old;
    if (function->takes_alignment) {
        say_flag("aligned", (block + request->offset) % request->alignment == 0);
        say_flag("fits", CALL("_aligned_msize", block, request->alignment, request->offset) >= total);
    } else {
        say_flag("aligned", block % NATURAL_ALIGNMENT == 0);
        say_flag("fits", CALL("_msize", block) >= total);
    }
    if (request->old != 0)
        say_flag("data_kept", is_filled(block, kept));
    if (function->takes_count)
        say_flag("zeroed", is_zero(block, kept, total));
    CALL(function->release, block);
}

/* Wherever the system heap may refuse something on the way, it decides the last error. */
static unsigned allowances_for(const struct function *function, size_t total, bool resized)
{
    bool refused = total > UNTOUCHABLE && total <= MAXREQ;
    unsigned allowances = function->takes_alignment ? HANDLER_SEES_PADDING : 0;
    if (refused || resized)
        allowances |= SYSTEM_SETS_LAST_ERROR;
    if (refused && function->expands)
        allowances |= SYSTEM_SETS_ERRNO;
    return allowances;
}

static void probe_request(const struct function *function, const struct request *request)
{
    word arguments[MAX_ARGUMENTS] = {0};
    begin_case(request->standing);
    soil_heap();
    prepare_call(function, request, arguments);
    word old = function->takes_block ? arguments[0] : 0;
    word block = watch_export(function->name, arguments);

    size_t total = request->size;
    if (function->takes_count && __builtin_mul_overflow(request->count, request->size, &total))
        total = SIZE_MAX;
    if (block == 0) {
        say(" NULL");
        if (old != 0 && (total != 0 || function->expands)) {
            say_flag("old_intact", is_filled(old, request->old));
            CALL(function->release, old);
        }
    } else if (total > UNTOUCHABLE) {
        say(" IMPOSSIBLE block");
    } else {
        const char *expanded = block == old ? "same" : "MOVED";
        say(" %s", function->expands ? expanded : "block");
        describe_block(function, request, block, total);
    }
    say_effects(allowances_for(function, total, block != 0 && old != 0), total);
}

void probe_function(const char *name, const struct request *requests, size_t count)
{
    const struct function function = function_named(name);
    for (size_t i = 0; i < count; i++) {
        struct request request = requests[i];
        if (!function.takes_offset)
            request.offset = request.old_offset = 0;
        probe_request(&function, &request);
    }
}
