/* The _dbg forms of the heap functions and operators: the ordinary contract, with a fuller call record. */
#include <crtdbg.h>

#include "api/contract.h"
#include "cxx/operators.h"
#include "debug/typed_call.h"

#define ALIGNED_CALL(file, line) TYPED_CALL(FAMILY_ALIGNED, _NORMAL_BLOCK, file, line)

void *_malloc_dbg(size_t size, int type, const char *file, int line)
{
    return api_malloc(size, PLAIN_CALL(type, file, line));
}

void *_nh_malloc_dbg(size_t size, int use_handler, int type, const char *file, int line)
{
    return api_nh_malloc(size, use_handler, PLAIN_CALL(type, file, line));
}

void *_heap_alloc_dbg(size_t size, int type, const char *file, int line)
{
    return api_nh_malloc(size, false, PLAIN_CALL(type, file, line));
}

void *_calloc_dbg(size_t count, size_t size, int type, const char *file, int line)
{
    return api_calloc(count, size, PLAIN_CALL(type, file, line));
}

void *_realloc_dbg(void *block, size_t size, int type, const char *file, int line)
{
    return api_realloc(block, size, PLAIN_CALL(type, file, line));
}

void *_recalloc_dbg(void *block, size_t count, size_t size, int type, const char *file, int line)
{
    return api_recalloc(block, count, size, PLAIN_CALL(type, file, line));
}

void *_expand_dbg(void *block, size_t size, int type, const char *file, int line)
{
    return api_expand(block, size, PLAIN_CALL(type, file, line));
}

size_t _msize_dbg(void *block, int type)
{
    return api_msize(block, PLAIN_CALL(type, NULL, 0));
}

/* _UNKNOWN_BLOCK is how Microsoft's operator delete calls this. */
void _free_dbg(void *block, int type)
{
    api_free(block, TYPED_CALL(type == _UNKNOWN_BLOCK ? FAMILY_ANY : FAMILY_MALLOC, type, NULL, 0));
}

void *_aligned_malloc_dbg(size_t size, size_t alignment, const char *file, int line)
{
    return api_aligned_malloc(size, alignment, 0, ALIGNED_CALL(file, line));
}

void *_aligned_offset_malloc_dbg(size_t size, size_t alignment, size_t offset, const char *file, int line)
{
    return api_aligned_malloc(size, alignment, offset, ALIGNED_CALL(file, line));
}

void *_aligned_realloc_dbg(void *block, size_t size, size_t alignment, const char *file, int line)
{
    return api_aligned_realloc(block, size, alignment, 0, ALIGNED_CALL(file, line));
}

void *_aligned_offset_realloc_dbg(void *block, size_t size, size_t alignment, size_t offset, const char *file,
                                  int line)
{
    return api_aligned_realloc(block, size, alignment, offset, ALIGNED_CALL(file, line));
}

void *_aligned_recalloc_dbg(void *block, size_t count, size_t size, size_t alignment, const char *file,
                            int line)
{
    return api_aligned_recalloc(block, count, size, alignment, 0, ALIGNED_CALL(file, line));
}

void *_aligned_offset_recalloc_dbg(void *block, size_t count, size_t size, size_t alignment, size_t offset,
                                   const char *file, int line)
{
    return api_aligned_recalloc(block, count, size, alignment, offset, ALIGNED_CALL(file, line));
}

size_t _aligned_msize_dbg(void *block, size_t alignment, size_t offset)
{
    return api_aligned_msize(block, alignment, offset, ALIGNED_CALL(NULL, 0));
}

void _aligned_free_dbg(void *block)
{
    api_aligned_free(block, ALIGNED_CALL(NULL, 0));
}

/* The matching deletes are the ordinary ones, which ignore the further arguments. */
void *operator_new_typed(size_t size, int type, const char *file, int line)
{
    return cxx_new(size, 0, TYPED_CALL(FAMILY_NEW, type, file, line));
}

void *operator_new_array_typed(size_t size, int type, const char *file, int line)
{
    return cxx_new(size, 0, TYPED_CALL(FAMILY_NEW_ARRAY, type, file, line));
}

void *operator_new_named(size_t size, const char *file, int line)
{
    return cxx_new(size, 0, TYPED_CALL(FAMILY_NEW, _NORMAL_BLOCK, file, line));
}

void *operator_new_array_named(size_t size, const char *file, int line)
{
    return cxx_new(size, 0, TYPED_CALL(FAMILY_NEW_ARRAY, _NORMAL_BLOCK, file, line));
}

void *crtheap_debug_new(size_t size, int is_array, int type, const char *file, int line)
{
    return api_try_new(size, 0, TYPED_CALL(is_array ? FAMILY_NEW_ARRAY : FAMILY_NEW, type, file, line));
}
