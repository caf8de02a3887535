/*
 * <crtdbg.h> for MinGW, whose own is a set of no-ops. As in Visual Studio, the functions are real when _DEBUG
 * is defined (link crtheapd.dll), and compile to nothing or to their plain counterparts when it is not.
 */
#if defined(_MSC_VER) && defined(__has_include)
#if __has_include(<../ucrt/crtdbg.h>)
#define CRTHEAP_SDK_CRTDBG /* Visual Studio programs keep their own header */
#include <../ucrt/crtdbg.h>
#endif
#endif

#if !defined(CRTHEAP_SDK_CRTDBG) && !defined(_INC_CRTDBG)
#define _INC_CRTDBG
#define _INC_CRTDBG_S

#include <stdarg.h>
#include <stddef.h>

/* Declared now, because the macros would garble their declarations, and <cstdlib> would undo the macros. */
#if defined(_DEBUG) && defined(_CRTDBG_MAP_ALLOC)
#include <direct.h>
#include <io.h>
#include <malloc.h>
#include <mbstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#ifdef __cplusplus
#include <cstdlib>
#endif
#endif

#define _CRT_WARN 0
#define _CRT_ERROR 1
#define _CRT_ASSERT 2
#define _CRT_ERRCNT 3

#define _CRTDBG_MODE_FILE 0x1
#define _CRTDBG_MODE_DEBUG 0x2
#define _CRTDBG_MODE_WNDW 0x4
#define _CRTDBG_REPORT_MODE (-1)

typedef void *_HFILE;
#define _CRTDBG_INVALID_HFILE ((_HFILE)(ptrdiff_t)(-1))
#define _CRTDBG_HFILE_ERROR ((_HFILE)(ptrdiff_t)(-2))
#define _CRTDBG_FILE_STDOUT ((_HFILE)(ptrdiff_t)(-4))
#define _CRTDBG_FILE_STDERR ((_HFILE)(ptrdiff_t)(-5))
#define _CRTDBG_REPORT_FILE ((_HFILE)(ptrdiff_t)(-6))

#define _CRT_RPTHOOK_INSTALL 0
#define _CRT_RPTHOOK_REMOVE 1

#define _HOOK_ALLOC 1
#define _HOOK_REALLOC 2
#define _HOOK_FREE 3

#define _CRTDBG_ALLOC_MEM_DF 0x01
#define _CRTDBG_DELAY_FREE_MEM_DF 0x02
#define _CRTDBG_CHECK_ALWAYS_DF 0x04
#define _CRTDBG_RESERVED_DF 0x08
#define _CRTDBG_CHECK_CRT_DF 0x10
#define _CRTDBG_LEAK_CHECK_DF 0x20
#define _CRTDBG_CHECK_EVERY_16_DF 0x00100000
#define _CRTDBG_CHECK_EVERY_128_DF 0x00800000
#define _CRTDBG_CHECK_EVERY_1024_DF 0x04000000
#define _CRTDBG_CHECK_DEFAULT_DF 0
#define _CRTDBG_REPORT_FLAG (-1)

#define _UNKNOWN_BLOCK (-1)
#define _FREE_BLOCK 0
#define _NORMAL_BLOCK 1
#define _CRT_BLOCK 2
#define _IGNORE_BLOCK 3
#define _CLIENT_BLOCK 4
#define _MAX_BLOCKS 5
#define _BLOCK_TYPE(block) ((block) & 0xFFFF)
#define _BLOCK_SUBTYPE(block) ((block) >> 16 & 0xFFFF)

typedef int(__cdecl *_CRT_REPORT_HOOK)(int type, char *message, int *result);
typedef int(__cdecl *_CRT_REPORT_HOOKW)(int type, wchar_t *message, int *result);
typedef int(__cdecl *_CRT_ALLOC_HOOK)(int operation, void *data, size_t size, int type, long request,
                                      const unsigned char *file, int line);
typedef void(__cdecl *_CRT_DUMP_CLIENT)(void *data, size_t size);

/* Left incomplete, as in Visual Studio: programs that walk the list declare it themselves. */
struct _CrtMemBlockHeader;

typedef struct _CrtMemState {
    struct _CrtMemBlockHeader *pBlockHeader;
    size_t lCounts[_MAX_BLOCKS];
    size_t lSizes[_MAX_BLOCKS];
    size_t lHighWaterCount;
    size_t lTotalCount;
} _CrtMemState;

#ifndef _STATIC_ASSERT
#ifdef __cplusplus
#define _STATIC_ASSERT(expression) static_assert(expression, #expression)
#else
#define _STATIC_ASSERT(expression) _Static_assert(expression, #expression)
#endif
#endif

#ifdef _DEBUG
#include "crtheap/crtdbg_debug.h"
#else
#include "crtheap/crtdbg_release.h"
#endif

#define _ASSERT_BASE _ASSERT_EXPR
#define _malloca_dbg(size, type, file, line) _malloc_dbg(size, type, file, line)
#define _freea_dbg(block, type) _free_dbg(block, type)

#define _RPTN(type, ...) _RPT_BASE(type, NULL, 0, NULL, __VA_ARGS__)
#define _RPT0(type, message) _RPTN(type, "%s", message)
#define _RPT1 _RPTN
#define _RPT2 _RPTN
#define _RPT3 _RPTN
#define _RPT4 _RPTN
#define _RPT5 _RPTN

#define _RPTWN(type, ...) _RPT_BASE_W(type, NULL, 0, NULL, __VA_ARGS__)
#define _RPTW0(type, message) _RPTWN(type, L"%ls", message)
#define _RPTW1 _RPTWN
#define _RPTW2 _RPTWN
#define _RPTW3 _RPTWN
#define _RPTW4 _RPTWN
#define _RPTW5 _RPTWN

#define _RPTFN(type, ...) _RPT_BASE(type, __FILE__, __LINE__, NULL, __VA_ARGS__)
#define _RPTF0(type, message) _RPTFN(type, "%s", message)
#define _RPTF1 _RPTFN
#define _RPTF2 _RPTFN
#define _RPTF3 _RPTFN
#define _RPTF4 _RPTFN
#define _RPTF5 _RPTFN

#define _RPTFWN(type, ...) _RPT_BASE_W(type, CRTHEAP_WIDE(__FILE__), __LINE__, NULL, __VA_ARGS__)
#define _RPTFW0(type, message) _RPTFWN(type, L"%ls", message)
#define _RPTFW1 _RPTFWN
#define _RPTFW2 _RPTFWN
#define _RPTFW3 _RPTFWN
#define _RPTFW4 _RPTFWN
#define _RPTFW5 _RPTFWN

#endif
