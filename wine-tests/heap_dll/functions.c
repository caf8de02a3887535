#include "heap_dll/functions.h"

#include "support/test.h"

struct functions functions_of(const char *dll)
{
    HMODULE module = LoadLibraryA(dll);
    if (module == NULL)
        fail_msg("cannot load %s: error %lu", dll, GetLastError());
#define FIND(name) ((void *)GetProcAddress(module, name))
    return (struct functions){
        .module = module,
        .malloc = FIND("malloc"),
        .calloc = FIND("calloc"),
        .realloc = FIND("realloc"),
        .recalloc = FIND("_recalloc"),
        .expand = FIND("_expand"),
        .msize = FIND("_msize"),
        .free = FIND("free"),
        .aligned_offset_malloc = FIND("_aligned_offset_malloc"),
        .aligned_offset_recalloc = FIND("_aligned_offset_recalloc"),
        .aligned_msize = FIND("_aligned_msize"),
        .aligned_free = FIND("_aligned_free"),
        .heapwalk = FIND("_heapwalk"),
        .heapchk = FIND("_heapchk"),
        .heapmin = FIND("_heapmin"),
        .strdup = FIND("_strdup"),
        .getcwd = FIND("_getcwd"),
        .errno_location = FIND("_errno"),
        .owns = FIND("crtheap_owns"),
        .version = FIND("crtheap_version"),
        .get_stats = FIND("crtheap_get_stats"),
    };
}

void run_on_a_new_thread(DWORD(WINAPI *work)(void *argument), void *argument)
{
    HANDLE thread = CreateThread(NULL, 0, work, argument, 0, NULL);
    assert_int_equal(WaitForSingleObject(thread, INFINITE), WAIT_OBJECT_0);
    CloseHandle(thread);
}
