/* The functions of dbghelp.dll. It is loaded at its first use, so that no other command waits for it. */
#pragma once

#include <windows.h>

#include <dbghelp.h>

struct dbghelp {
    __typeof__(&SymSetOptions) set_options;
    __typeof__(&SymInitializeW) initialize;
    __typeof__(&SymLoadModuleExW) load_module;
    __typeof__(&SymGetModuleInfoW64) module_info;
    __typeof__(&SymFromAddrW) function;
    __typeof__(&SymGetLineFromAddrW64) line;
    __typeof__(&UnDecorateSymbolName) undecorate;

    /* MinGW's headers lack these. `inline_count` is NULL if an old dbghelp lacks any of them too. */
    DWORD(WINAPI *inline_count)(HANDLE, DWORD64);
    BOOL(WINAPI *first_inline)(HANDLE, DWORD64, DWORD, DWORD64, DWORD64, DWORD *, DWORD *);
    BOOL(WINAPI *inline_function)(HANDLE, DWORD64, ULONG, DWORD64 *, SYMBOL_INFOW *);
    BOOL(WINAPI *inline_line)(HANDLE, DWORD64, ULONG, DWORD64, DWORD *, IMAGEHLP_LINEW64 *);
};

/* NULL if it cannot be loaded. */
const struct dbghelp *dbghelp(void);
