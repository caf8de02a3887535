/* The _dbg forms of the library functions that return a new string. The caller's runtime does the work, since
 * the environment and the current folders are its own; the result is then moved into a debug block. */
#include <crtdbg.h>
#include <string.h>

#include "api/contract.h"
#include "api/host.h"
#include "base/bits.h"
#include "debug/runtime.h"
#include "debug/typed_call.h"

/* Each wide function differs from its twin only in these. */
struct width {
    size_t unit;
    const char *fullpath, *getdcwd, *tempnam, *getenv_s;
};

static const struct width narrow = {sizeof(char), "_fullpath", "_getdcwd", "_tempnam", "getenv_s"};
static const struct width wide = {sizeof(wchar_t), "_wfullpath", "_wgetdcwd", "_wtempnam", "_wgetenv_s"};

enum { CURRENT_DRIVE = 0 };

/* In characters, the terminator included. */
static size_t count_of(const struct width *width, const void *string)
{
    if (width == &narrow)
        return strlen(string) + 1;
    size_t count = 1;
    for (const wchar_t *at = string; *at; at++)
        count++;
    return count;
}

static void *duplicate(const struct width *width, const void *string, size_t least_count,
                       const struct call *call)
{
    if (!string)
        return NULL;
    size_t count = count_of(width, string);
    void *copy = api_malloc(max_size(count, least_count) * width->unit, call);
    return copy ? memcpy(copy, string, count * width->unit) : NULL;
}

static void *take_over(const struct width *width, void *string, size_t least_count, const struct call *call)
{
    void *copy = duplicate(width, string, least_count, call);
    void (*runtime_free)(void *) = runtime_function("free", call->caller);
    runtime_free(string);
    return copy;
}

static void *full_path(const struct width *width, void *buffer, const void *path, size_t capacity,
                       const struct call *call)
{
    void *(*function)(void *, const void *, size_t) = runtime_function(width->fullpath, call->caller);
    void *result = function ? function(buffer, path, capacity) : NULL;
    return result && !buffer ? take_over(width, result, 0, call) : result;
}

static void *current_folder(const struct width *width, int drive, void *buffer, int capacity,
                            const struct call *call)
{
    void *(*function)(int, void *, int) = runtime_function(width->getdcwd, call->caller);
    void *result = function ? function(drive, buffer, capacity) : NULL;
    return result && !buffer ? take_over(width, result, capacity > 0 ? (size_t)capacity : 0, call) : result;
}

static void *temporary_name(const struct width *width, const void *folder, const void *prefix,
                            const struct call *call)
{
    void *(*function)(const void *, const void *) = runtime_function(width->tempnam, call->caller);
    void *result = function ? function(folder, prefix) : NULL;
    return result ? take_over(width, result, 0, call) : NULL;
}

static int environment_value(const struct width *width, void **value, size_t *count, const void *name,
                             const struct call *call)
{
    size_t unwanted;
    count = count ? count : &unwanted;
    *count = 0;
    if (value)
        *value = NULL;
    int (*read)(size_t *, void *, size_t, const void *) = runtime_function(width->getenv_s, call->caller);
    if (!value || !name || !read) {
        host_invalid_parameter(call->caller);
        return HOST_EINVAL;
    }
    int *(*errno_location)(void) = runtime_function("_errno", call->caller);
    /* The first round learns the length. Another follows if the variable grows meanwhile. */
    for (size_t capacity = 0;; capacity = *count) {
        int errno_before = *errno_location();
        read(count, *value, capacity, name);
        *errno_location() = errno_before; /* Wine's takes a question about the length for an error */
        if (*count != 0 && *count <= capacity)
            return 0;
        api_free(*value, call);
        *value = *count ? api_calloc(*count, width->unit, call) : NULL;
        if (!*value)
            break;
    }
    int error = *count ? HOST_ENOMEM : 0;
    *count = 0;
    return error;
}

char *_strdup_dbg(const char *string, int type, const char *file, int line)
{
    return duplicate(&narrow, string, 0, PLAIN_CALL(type, file, line));
}

wchar_t *_wcsdup_dbg(const wchar_t *string, int type, const char *file, int line)
{
    return duplicate(&wide, string, 0, PLAIN_CALL(type, file, line));
}

char *_fullpath_dbg(char *buffer, const char *path, size_t capacity, int type, const char *file, int line)
{
    return full_path(&narrow, buffer, path, capacity, PLAIN_CALL(type, file, line));
}

wchar_t *_wfullpath_dbg(wchar_t *buffer, const wchar_t *path, size_t capacity, int type, const char *file,
                        int line)
{
    return full_path(&wide, buffer, path, capacity, PLAIN_CALL(type, file, line));
}

char *_getcwd_dbg(char *buffer, int capacity, int type, const char *file, int line)
{
    return current_folder(&narrow, CURRENT_DRIVE, buffer, capacity, PLAIN_CALL(type, file, line));
}

wchar_t *_wgetcwd_dbg(wchar_t *buffer, int capacity, int type, const char *file, int line)
{
    return current_folder(&wide, CURRENT_DRIVE, buffer, capacity, PLAIN_CALL(type, file, line));
}

char *_getdcwd_dbg(int drive, char *buffer, int capacity, int type, const char *file, int line)
{
    return current_folder(&narrow, drive, buffer, capacity, PLAIN_CALL(type, file, line));
}

wchar_t *_wgetdcwd_dbg(int drive, wchar_t *buffer, int capacity, int type, const char *file, int line)
{
    return current_folder(&wide, drive, buffer, capacity, PLAIN_CALL(type, file, line));
}

char *_tempnam_dbg(const char *folder, const char *prefix, int type, const char *file, int line)
{
    return temporary_name(&narrow, folder, prefix, PLAIN_CALL(type, file, line));
}

wchar_t *_wtempnam_dbg(const wchar_t *folder, const wchar_t *prefix, int type, const char *file, int line)
{
    return temporary_name(&wide, folder, prefix, PLAIN_CALL(type, file, line));
}

int _dupenv_s_dbg(char **value, size_t *count, const char *name, int type, const char *file, int line)
{
    return environment_value(&narrow, (void **)value, count, name, PLAIN_CALL(type, file, line));
}

int _wdupenv_s_dbg(wchar_t **value, size_t *count, const wchar_t *name, int type, const char *file, int line)
{
    return environment_value(&wide, (void **)value, count, name, PLAIN_CALL(type, file, line));
}
