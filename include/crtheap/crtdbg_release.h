/* The part of <crtdbg.h> for programs built without _DEBUG. Include that, not this. */
#pragma once

#define _malloc_dbg(size, type, file, line) malloc(size)
#define _calloc_dbg(count, size, type, file, line) calloc(count, size)
#define _realloc_dbg(block, size, type, file, line) realloc(block, size)
#define _recalloc_dbg(block, count, size, type, file, line) _recalloc(block, count, size)
#define _expand_dbg(block, size, type, file, line) _expand(block, size)
#define _strdup_dbg(string, type, file, line) _strdup(string)
#define _wcsdup_dbg(string, type, file, line) _wcsdup(string)
#define _mbsdup_dbg(string, type, file, line) _mbsdup(string)
#define _fullpath_dbg(buffer, path, capacity, type, file, line) _fullpath(buffer, path, capacity)
#define _wfullpath_dbg(buffer, path, capacity, type, file, line) _wfullpath(buffer, path, capacity)
#define _getcwd_dbg(buffer, capacity, type, file, line) _getcwd(buffer, capacity)
#define _wgetcwd_dbg(buffer, capacity, type, file, line) _wgetcwd(buffer, capacity)
#define _getdcwd_dbg(drive, buffer, capacity, type, file, line) _getdcwd(drive, buffer, capacity)
#define _wgetdcwd_dbg(drive, buffer, capacity, type, file, line) _wgetdcwd(drive, buffer, capacity)
#define _tempnam_dbg(folder, prefix, type, file, line) _tempnam(folder, prefix)
#define _wtempnam_dbg(folder, prefix, type, file, line) _wtempnam(folder, prefix)
#define _dupenv_s_dbg(value, count, name, type, file, line) _dupenv_s(value, count, name)
#define _wdupenv_s_dbg(value, count, name, type, file, line) _wdupenv_s(value, count, name)
#define _aligned_malloc_dbg(size, alignment, file, line) _aligned_malloc(size, alignment)
#define _aligned_realloc_dbg(block, size, alignment, file, line) _aligned_realloc(block, size, alignment)
#define _aligned_recalloc_dbg(block, count, size, alignment, file, line) \
    _aligned_recalloc(block, count, size, alignment)
#define _aligned_offset_malloc_dbg(size, alignment, offset, file, line) \
    _aligned_offset_malloc(size, alignment, offset)
#define _aligned_offset_realloc_dbg(block, size, alignment, offset, file, line) \
    _aligned_offset_realloc(block, size, alignment, offset)
#define _aligned_offset_recalloc_dbg(block, count, size, alignment, offset, file, line) \
    _aligned_offset_recalloc(block, count, size, alignment, offset)
#define _free_dbg(block, type) free(block)
#define _msize_dbg(block, type) _msize(block)
#define _aligned_free_dbg(block) _aligned_free(block)
#define _aligned_msize_dbg(block, alignment, offset) _aligned_msize(block, alignment, offset)

#define _CrtSetDbgFlag(flags) ((int)0)
#define _CrtSetBreakAlloc(request) ((long)0)
#define _CrtSetAllocHook(hook) ((_CRT_ALLOC_HOOK)0)
#define _CrtGetAllocHook() ((_CRT_ALLOC_HOOK)0)
#define _CrtSetDumpClient(hook) ((_CRT_DUMP_CLIENT)0)
#define _CrtGetDumpClient() ((_CRT_DUMP_CLIENT)0)
#define _CrtSetDebugFillThreshold(threshold) ((size_t)0)
#define _CrtCheckMemory() ((int)1)
#define _CrtIsValidPointer(address, size, writable) ((int)1)
#define _CrtIsValidHeapPointer(block) ((int)1)
#define _CrtIsMemoryBlock(block, size, request, file, line) ((int)1)
#define _CrtReportBlockType(block) ((int)-1)
#define _CrtMemCheckpoint(state) ((void)0)
#define _CrtMemDifference(difference, before, after) ((int)0)
#define _CrtMemDumpStatistics(state) ((void)0)
#define _CrtMemDumpAllObjectsSince(state) ((void)0)
#define _CrtDumpMemoryLeaks() ((int)0)
#define _CrtDoForAllClientObjects(visit, context) ((void)0)
#define _CrtSetReportMode(type, mode) ((int)0)
#define _CrtSetReportFile(type, file) ((_HFILE)0)
#define _CrtSetReportHook(hook) ((_CRT_REPORT_HOOK)0)
#define _CrtGetReportHook() ((_CRT_REPORT_HOOK)0)
#define _CrtSetReportHook2(operation, hook) ((int)0)
#define _CrtSetReportHookW2(operation, hook) ((int)0)
#define _CrtDbgBreak() ((void)0)
#define _RPT_BASE(...) ((void)0)
#define _RPT_BASE_W(...) ((void)0)

#ifndef _ASSERT_EXPR
#define _ASSERT_EXPR(expression, message) ((void)0)
#endif
#ifndef _ASSERT
#define _ASSERT(expression) ((void)0)
#endif
#ifndef _ASSERTE
#define _ASSERTE(expression) ((void)0)
#endif

#ifdef __cplusplus
inline void *operator new(size_t size, int, const char *, int)
{
    return ::operator new(size);
}

inline void operator delete(void *block, int, const char *, int) noexcept
{
    ::operator delete(block);
}

inline void *operator new[](size_t size, int, const char *, int)
{
    return ::operator new[](size);
}

inline void operator delete[](void *block, int, const char *, int) noexcept
{
    ::operator delete[](block);
}

#endif
