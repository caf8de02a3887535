#include "workloads/heap_under_test.h"

#include "base/attributes.h"
#include "common/basics.h"
#include "workloads/workload.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define OPERATOR_NEW DECORATED("??2@YAPEAX_K@Z", "??2@YAPAXI@Z")
#define OPERATOR_DELETE_SIZED DECORATED("??3@YAXPEAX_K@Z", "??3@YAXPAXI@Z")

struct heap_under_test heap;

static HMODULE module;
static const char *prefix;

/* Taking a function's address would give that of a jump to its import slot. */
extern void *(*__MINGW_IMP_SYMBOL(malloc))(size_t);
extern void (*__MINGW_IMP_SYMBOL(free))(void *);
extern void *(*__MINGW_IMP_SYMBOL(calloc))(size_t, size_t);
extern void *(*__MINGW_IMP_SYMBOL(realloc))(void *, size_t);

static void *find_prefixed(const char *name)
{
    char *export = format_string("%s%s", prefix, name);
    void *function = (void *)GetProcAddress(module, export);
    free(export);
    return function;
}

static void *find_prefixed_or(const char *name, void *otherwise)
{
    void *function = find_prefixed(name);
    return function ? function : otherwise;
}

static void find_prefix(const char *dll)
{
    static const char *const prefixes[] = {"mi_", "rp", "sn_", "je_", "tc_", ""};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        prefix = prefixes[i];
        if (find_prefixed("malloc"))
            return;
    }
    fail("%s exports no malloc, plain or after mi_, rp, sn_, je_ or tc_", dll);
}

static void bind_aligned(void)
{
    heap.aligned_malloc = find_prefixed_or("_aligned_malloc", find_prefixed("malloc_aligned"));
    heap.aligned_free = find_prefixed_or("_aligned_free", (void *)heap.free);
    heap.alignment_comes_first = !heap.aligned_malloc;
    if (heap.alignment_comes_first)
        heap.aligned_malloc = find_prefixed("aligned_alloc");
}

/* A heap with no operators gets what its own C++ header calls. Under cdecl, free ignores the size. */
static void bind_operators(void)
{
    heap.new_object = find_prefixed_or(OPERATOR_NEW, find_prefixed_or("new", (void *)heap.malloc));
    void *free_sized = find_prefixed_or("free_sized", find_prefixed_or("free_size", (void *)heap.free));
    heap.delete_sized = find_prefixed_or(OPERATOR_DELETE_SIZED, free_sized);
}

static HMODULE load_module(const char *dll)
{
    wchar_t *path = widen(dll);
    for (wchar_t *slash = wcschr(path, L'/'); slash; slash = wcschr(slash, L'/'))
        *slash = L'\\';
    HMODULE loaded = LoadLibraryW(path);
    if (!loaded)
        fail("cannot load %s (error %lu)", dll, GetLastError());
    free(path);
    return loaded;
}

static void bind_imports(void)
{
    heap.malloc = __MINGW_IMP_SYMBOL(malloc);
    heap.free = __MINGW_IMP_SYMBOL(free);
    heap.calloc = __MINGW_IMP_SYMBOL(calloc);
    heap.realloc = __MINGW_IMP_SYMBOL(realloc);

    module = GetModuleHandleW(L"crtheap.dll");
    int (*owns)(const void *) = module ? (void *)GetProcAddress(module, "crtheap_owns") : NULL;
    if (!owns || !owns(heap.malloc(1)))
        fail("this program's imports are not redirected");
}

static _Noreturn void end_as_not_applicable(void)
{
    puts(RESULT_NOT_APPLICABLE);
    exit_at_once(EXIT_SUCCESS);
}

/* Wine exports the functions that it lacks, as stubs that raise this. */
static LONG WINAPI pass_over_stub(EXCEPTION_POINTERS *exception)
{
    const DWORD wine_stub = 0x80000100;
    if (exception->ExceptionRecord->ExceptionCode == wine_stub)
        end_as_not_applicable();
    return EXCEPTION_CONTINUE_SEARCH;
}

void load_heap(const char *dll)
{
    if (strcmp(dll, RUNTIME_HEAP) == 0)
        SetUnhandledExceptionFilter(pass_over_stub);
    if (strcmp(dll, IMPORTED_HEAP) == 0) {
        bind_imports();
        return;
    }
    module = load_module(dll);
    find_prefix(dll);
    heap.malloc = find_prefixed("malloc");
    heap.free = find_prefixed("free");
    heap.calloc = find_prefixed("calloc");
    heap.realloc = find_prefixed("realloc");
    bind_aligned();
    bind_operators();
    if (!heap.free || !heap.calloc || !heap.realloc || !heap.aligned_malloc)
        fail("%s lacks free, calloc, realloc or an aligned malloc", dll);
}

void *require_export(const char *name)
{
    void *function = (void *)GetProcAddress(module, name);
    if (!function)
        end_as_not_applicable();
    return function;
}

const char *describe_runtime(void)
{
    static const char mark[] = "Wine builtin DLL";
    const char *after_dos_header = (const char *)load_module(RUNTIME_HEAP) + sizeof(IMAGE_DOS_HEADER);
    return memcmp(after_dos_header, mark, sizeof mark) == 0 ? "Wine's " RUNTIME_HEAP
                                                            : "Microsoft's " RUNTIME_HEAP;
}
