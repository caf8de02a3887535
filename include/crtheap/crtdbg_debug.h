/* The part of <crtdbg.h> for programs built with _DEBUG. Include that, not this. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void *__cdecl _malloc_dbg(size_t size, int type, const char *file, int line);
void *__cdecl _calloc_dbg(size_t count, size_t size, int type, const char *file, int line);
void *__cdecl _realloc_dbg(void *block, size_t size, int type, const char *file, int line);
void *__cdecl _recalloc_dbg(void *block, size_t count, size_t size, int type, const char *file, int line);
void *__cdecl _expand_dbg(void *block, size_t size, int type, const char *file, int line);
void __cdecl _free_dbg(void *block, int type);
size_t __cdecl _msize_dbg(void *block, int type);
void *__cdecl _nh_malloc_dbg(size_t size, int use_handler, int type, const char *file, int line);
void *__cdecl _heap_alloc_dbg(size_t size, int type, const char *file, int line);

void *__cdecl _aligned_malloc_dbg(size_t size, size_t alignment, const char *file, int line);
void *__cdecl _aligned_realloc_dbg(void *block, size_t size, size_t alignment, const char *file, int line);
void *__cdecl _aligned_recalloc_dbg(void *block, size_t count, size_t size, size_t alignment,
                                    const char *file, int line);
void *__cdecl _aligned_offset_malloc_dbg(size_t size, size_t alignment, size_t offset, const char *file,
                                         int line);
void *__cdecl _aligned_offset_realloc_dbg(void *block, size_t size, size_t alignment, size_t offset,
                                          const char *file, int line);
void *__cdecl _aligned_offset_recalloc_dbg(void *block, size_t count, size_t size, size_t alignment,
                                           size_t offset, const char *file, int line);
size_t __cdecl _aligned_msize_dbg(void *block, size_t alignment, size_t offset);
void __cdecl _aligned_free_dbg(void *block);

char *__cdecl _strdup_dbg(const char *string, int type, const char *file, int line);
wchar_t *__cdecl _wcsdup_dbg(const wchar_t *string, int type, const char *file, int line);
unsigned char *__cdecl _mbsdup_dbg(const unsigned char *string, int type, const char *file, int line);
char *__cdecl _fullpath_dbg(char *buffer, const char *path, size_t capacity, int type, const char *file,
                            int line);
wchar_t *__cdecl _wfullpath_dbg(wchar_t *buffer, const wchar_t *path, size_t capacity, int type,
                                const char *file, int line);
char *__cdecl _getcwd_dbg(char *buffer, int capacity, int type, const char *file, int line);
wchar_t *__cdecl _wgetcwd_dbg(wchar_t *buffer, int capacity, int type, const char *file, int line);
char *__cdecl _getdcwd_dbg(int drive, char *buffer, int capacity, int type, const char *file, int line);
wchar_t *__cdecl _wgetdcwd_dbg(int drive, wchar_t *buffer, int capacity, int type, const char *file,
                               int line);
char *__cdecl _tempnam_dbg(const char *folder, const char *prefix, int type, const char *file, int line);
wchar_t *__cdecl _wtempnam_dbg(const wchar_t *folder, const wchar_t *prefix, int type, const char *file,
                               int line);
int __cdecl _dupenv_s_dbg(char **value, size_t *count, const char *name, int type, const char *file,
                          int line);
int __cdecl _wdupenv_s_dbg(wchar_t **value, size_t *count, const wchar_t *name, int type, const char *file,
                           int line);

int *__cdecl __p__crtDbgFlag(void);
long *__cdecl __p__crtBreakAlloc(void);
#define _crtDbgFlag (*__p__crtDbgFlag())
#define _crtBreakAlloc (*__p__crtBreakAlloc())

int __cdecl _CrtSetDbgFlag(int flags);
long __cdecl _CrtSetBreakAlloc(long request);
_CRT_ALLOC_HOOK __cdecl _CrtSetAllocHook(_CRT_ALLOC_HOOK hook);
_CRT_ALLOC_HOOK __cdecl _CrtGetAllocHook(void);
_CRT_DUMP_CLIENT __cdecl _CrtSetDumpClient(_CRT_DUMP_CLIENT hook);
_CRT_DUMP_CLIENT __cdecl _CrtGetDumpClient(void);
size_t __cdecl _CrtSetDebugFillThreshold(size_t threshold);
size_t __cdecl _CrtGetDebugFillThreshold(void);

int __cdecl _CrtCheckMemory(void);
int __cdecl _CrtIsValidPointer(const void *address, unsigned size, int writable);
int __cdecl _CrtIsValidHeapPointer(const void *block);
int __cdecl _CrtIsMemoryBlock(const void *block, unsigned size, long *request, char **file, int *line);
int __cdecl _CrtReportBlockType(const void *block);
void __cdecl _CrtSetDbgBlockType(void *block, int type);

void __cdecl _CrtMemCheckpoint(_CrtMemState *state);
int __cdecl _CrtMemDifference(_CrtMemState *difference, const _CrtMemState *before,
                              const _CrtMemState *after);
void __cdecl _CrtMemDumpStatistics(const _CrtMemState *state);
void __cdecl _CrtMemDumpAllObjectsSince(const _CrtMemState *state);
int __cdecl _CrtDumpMemoryLeaks(void);
void __cdecl _CrtDoForAllClientObjects(void(__cdecl *visit)(void *data, void *context), void *context);

int __cdecl _CrtDbgReport(int type, const char *file, int line, const char *module, const char *format, ...);
int __cdecl _CrtDbgReportW(int type, const wchar_t *file, int line, const wchar_t *module,
                           const wchar_t *format, ...);
int __cdecl _VCrtDbgReportA(int type, void *caller, const char *file, int line, const char *module,
                            const char *format, va_list arguments);
int __cdecl _VCrtDbgReportW(int type, void *caller, const wchar_t *file, int line, const wchar_t *module,
                            const wchar_t *format, va_list arguments);
int __cdecl _CrtSetReportMode(int type, int mode);
_HFILE __cdecl _CrtSetReportFile(int type, _HFILE file);
_CRT_REPORT_HOOK __cdecl _CrtSetReportHook(_CRT_REPORT_HOOK hook);
_CRT_REPORT_HOOK __cdecl _CrtGetReportHook(void);
int __cdecl _CrtSetReportHook2(int operation, _CRT_REPORT_HOOK hook);
int __cdecl _CrtSetReportHookW2(int operation, _CRT_REPORT_HOOKW hook);

/* For the g++ operators: one attempt at a block that only delete, or delete[], may release. */
void *__cdecl crtheap_debug_new(size_t size, int is_array, int type, const char *file, int line);

/* Makes _CRT_BLOCKs of the nameless malloc blocks so far, and of those that the code from `libraries` up to
 * `libraries_end` asks for later. Only the first call with the program's image base as `module` counts. */
void __cdecl crtheap_debug_adopt_startup(const void *module, void (*libraries)(void),
                                         void (*libraries_end)(void));

/* MinGW's start-up code and libraries are linked into the program, so they too call the debug heap's malloc.
 * Their constructors run before the program's. Their code follows the program's own in .text, from __main on,
 * and the linker puts the .text$ sections after that. */
#if defined(__MINGW32__) && __STDC_HOSTED__
extern const char __image_base__[] __asm__("__image_base__");
void __main(void);

__attribute__((section(".text$0"), noinline)) static void crtheap_startup(void)
{
    crtheap_debug_adopt_startup(__image_base__, __main, crtheap_startup);
}

#ifdef __cplusplus
static const int crtheap_started __attribute__((unused)) = (crtheap_startup(), 0);
#else
__attribute__((constructor)) static void crtheap_start(void)
{
    crtheap_startup();
}
#endif
#endif

#ifdef __cplusplus
}

/* crtheapd.dll has these under their MSVC names, and <crtheap/operators.cpp> defines them for g++. */
void *__cdecl operator new(size_t size, int type, const char *file, int line);
void *__cdecl operator new[](size_t size, int type, const char *file, int line);
void *__cdecl operator new(size_t size, const char *file, int line);
void *__cdecl operator new[](size_t size, const char *file, int line);
void __cdecl operator delete(void *block, int type, const char *file, int line) noexcept;
void __cdecl operator delete[](void *block, int type, const char *file, int line) noexcept;
void __cdecl operator delete(void *block, const char *file, int line) noexcept;
void __cdecl operator delete[](void *block, const char *file, int line) noexcept;
#endif

#define CRTHEAP_WIDEN(literal) L##literal
#define CRTHEAP_WIDE(literal) CRTHEAP_WIDEN(literal)

static __inline__ void _CrtDbgBreak(void)
{
    __asm__ __volatile__("int3");
}

#define _RPT_BASE(...) ((void)(_CrtDbgReport(__VA_ARGS__) != 1 || (_CrtDbgBreak(), 0)))
#define _RPT_BASE_W(...) ((void)(_CrtDbgReportW(__VA_ARGS__) != 1 || (_CrtDbgBreak(), 0)))

#define CRTHEAP_ASSERT(expression, ...) \
    ((expression) ? (void)0 : _RPT_BASE_W(_CRT_ASSERT, CRTHEAP_WIDE(__FILE__), __LINE__, NULL, __VA_ARGS__))
#ifndef _ASSERT_EXPR
#define _ASSERT_EXPR(expression, message) CRTHEAP_ASSERT(expression, L"%ls", message)
#endif
#ifndef _ASSERT
#define _ASSERT(expression) CRTHEAP_ASSERT(expression, NULL)
#endif
#ifndef _ASSERTE
#define _ASSERTE(expression) _ASSERT_EXPR(expression, CRTHEAP_WIDE(#expression))
#endif

#ifdef _CRTDBG_MAP_ALLOC
#define malloc(size) _malloc_dbg(size, _NORMAL_BLOCK, __FILE__, __LINE__)
#define calloc(count, size) _calloc_dbg(count, size, _NORMAL_BLOCK, __FILE__, __LINE__)
#define realloc(block, size) _realloc_dbg(block, size, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _recalloc(block, count, size) _recalloc_dbg(block, count, size, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _expand(block, size) _expand_dbg(block, size, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _strdup(string) _strdup_dbg(string, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _wcsdup(string) _wcsdup_dbg(string, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _mbsdup(string) _mbsdup_dbg(string, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _fullpath(buffer, path, capacity) \
    _fullpath_dbg(buffer, path, capacity, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _wfullpath(buffer, path, capacity) \
    _wfullpath_dbg(buffer, path, capacity, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _getcwd(buffer, capacity) _getcwd_dbg(buffer, capacity, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _wgetcwd(buffer, capacity) _wgetcwd_dbg(buffer, capacity, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _getdcwd(drive, buffer, capacity) \
    _getdcwd_dbg(drive, buffer, capacity, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _wgetdcwd(drive, buffer, capacity) \
    _wgetdcwd_dbg(drive, buffer, capacity, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _tempnam(folder, prefix) _tempnam_dbg(folder, prefix, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _wtempnam(folder, prefix) _wtempnam_dbg(folder, prefix, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _dupenv_s(value, count, name) _dupenv_s_dbg(value, count, name, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _wdupenv_s(value, count, name) _wdupenv_s_dbg(value, count, name, _NORMAL_BLOCK, __FILE__, __LINE__)
#define _aligned_malloc(size, alignment) _aligned_malloc_dbg(size, alignment, __FILE__, __LINE__)
#define _aligned_realloc(block, size, alignment) \
    _aligned_realloc_dbg(block, size, alignment, __FILE__, __LINE__)
#define _aligned_recalloc(block, count, size, alignment) \
    _aligned_recalloc_dbg(block, count, size, alignment, __FILE__, __LINE__)
#define _aligned_offset_malloc(size, alignment, offset) \
    _aligned_offset_malloc_dbg(size, alignment, offset, __FILE__, __LINE__)
#define _aligned_offset_realloc(block, size, alignment, offset) \
    _aligned_offset_realloc_dbg(block, size, alignment, offset, __FILE__, __LINE__)
#define _aligned_offset_recalloc(block, count, size, alignment, offset) \
    _aligned_offset_recalloc_dbg(block, count, size, alignment, offset, __FILE__, __LINE__)
#define free(block) _free_dbg(block, _NORMAL_BLOCK)
#define _msize(block) _msize_dbg(block, _NORMAL_BLOCK)
#define _aligned_free(block) _aligned_free_dbg(block)
#define _aligned_msize(block, alignment, offset) _aligned_msize_dbg(block, alignment, offset)
#define strdup(string) _strdup(string)
#define wcsdup(string) _wcsdup(string)
#define getcwd(buffer, capacity) _getcwd(buffer, capacity)
#define tempnam(folder, prefix) _tempnam(folder, prefix)
#undef _malloca
#undef _freea
#define _malloca(size) malloc(size)
#define _freea(block) free(block)

#ifdef __cplusplus
/* So that std::malloc and the like still compile. */
namespace std
{
using ::_calloc_dbg;
using ::_free_dbg;
using ::_malloc_dbg;
using ::_realloc_dbg;
} // namespace std
#endif
#endif
