/* The exported heap functions. def/common/heap.def gives them Microsoft's names. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void *crt_malloc(size_t size);
void *crt_nh_malloc(size_t size, int use_handler);
void *crt_calloc(size_t count, size_t size);
void *crt_realloc(void *block, size_t size);
void *crt_recalloc(void *block, size_t count, size_t size);
void *crt_expand(void *block, size_t size);
size_t crt_msize(void *block);
void crt_free(void *block);

void *crt_aligned_malloc(size_t size, size_t alignment);
void *crt_aligned_offset_malloc(size_t size, size_t alignment, size_t offset);
void *crt_aligned_realloc(void *block, size_t size, size_t alignment);
void *crt_aligned_offset_realloc(void *block, size_t size, size_t alignment, size_t offset);
void *crt_aligned_recalloc(void *block, size_t count, size_t size, size_t alignment);
void *crt_aligned_offset_recalloc(void *block, size_t count, size_t size, size_t alignment, size_t offset);
size_t crt_aligned_msize(void *block, size_t alignment, size_t offset);
void crt_aligned_free(void *block);

/* _HEAPINFO and its constants, from <malloc.h>. */
struct crt_heap_info {
    void *entry;
    size_t size;
    int use;
};

enum { CRT_USED_ENTRY = 1 };
enum { CRT_HEAP_OK = -2, CRT_HEAP_BAD_NODE = -4, CRT_HEAP_END = -5, CRT_HEAP_BAD_POINTER = -6 };

int crt_heapwalk(struct crt_heap_info *info);
int crt_heapchk(void);
int crt_heapmin(void);
intptr_t crt_get_heap_handle(void);
