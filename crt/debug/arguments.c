/* The argument checks that debug builds call in the runtime, although they have nothing to do with the heap.
 */
#include <crtdbg.h>
#include <limits.h>
#include <stdint.h>

#include "api/call.h"
#include "api/host.h"
#include "base/atomics.h"
#include "debug/runtime.h"

enum { END_OF_FILE = -1 };

typedef void handler_fn(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                        unsigned line, uintptr_t reserved);
typedef int classify_fn(int character, int mask, void *locale);

static handler_fn *handler_from(const char *getter, const void *caller)
{
    handler_fn *(*get)(void) = runtime_function(getter, caller);
    return get ? get() : NULL;
}

/* The release runtime's own entry would hand the handler no texts. */
void debug_invalid_parameter(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                             unsigned line, uintptr_t reserved)
{
    handler_fn *handler = handler_from("_get_thread_local_invalid_parameter_handler", CALLER());
    if (!handler)
        handler = handler_from("_get_invalid_parameter_handler", CALLER());
    if (handler) {
        handler(expression, function, file, line, reserved);
        return;
    }
    _CrtDbgReportW(_CRT_WARN, file, (int)line, NULL, L"Invalid parameter: %ls\n",
                   expression ? expression : L"");
    host_invalid_parameter(CALLER());
}

int _chvalidator_l(void *locale, int character, int mask)
{
    static _Atomic(classify_fn *) classify;
    if (character < END_OF_FILE || character > UCHAR_MAX) {
        _RPTN(_CRT_ASSERT, "c >= -1 && c <= 255");
        return 0;
    }
    if (!load_relaxed(&classify))
        store_relaxed(&classify, (classify_fn *)runtime_universal_function("_isctype_l"));
    return load_relaxed(&classify)(character, mask, locale);
}

int _chvalidator(int character, int mask)
{
    return _chvalidator_l(NULL, character, mask);
}
