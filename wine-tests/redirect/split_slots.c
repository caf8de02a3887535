/* A DLL whose import slots are misaligned, as lld can leave them: HeapSize's straddles two cache lines, and
 * HeapFree's two pages. No linker does that on request, so the import table is written out here. */
#include "redirect/kernel32.h"

#ifdef _WIN64
#define SYMBOL_PREFIX ""
#define SLOT_SIZE "8"
#else
#define SYMBOL_PREFIX "_"
#define SLOT_SIZE "4"
#endif

/* The RVA of the function's hint and name, as wide as a slot, then the empty entry that ends a table. */
#define TABLE_OF(function) ".rva name_of_" function "\n.zero 2 * " SLOT_SIZE " - 4\n"

/* clang-format off */
#define IMPORT_ACROSS(function, boundary) __asm__(                    \
    ".section .idata$2, \"dr\"\n.balign 4\n"                          \
    ".rva names_of_" function "\n.long 0, 0\n"                        \
    ".rva dll_of_" function ", " SYMBOL_PREFIX "split_" function "\n" \
    ".data\n.balign 8\n"                                              \
    "names_of_" function ":\n" TABLE_OF(function)                     \
    "name_of_" function ":\n.short 0\n.asciz \"" function "\"\n"      \
    "dll_of_" function ":\n.asciz \"kernel32.dll\"\n"                 \
    ".balign " boundary "\n.zero " boundary " - " SLOT_SIZE " / 2\n"  \
    SYMBOL_PREFIX "split_" function ":\n" TABLE_OF(function)          \
    ".text\n")
/* clang-format on */

IMPORT_ACROSS("HeapSize", "64");
IMPORT_ACROSS("HeapFree", "4096");

extern size_t(__stdcall *split_HeapSize)(void *heap, unsigned long flags, const void *block);
extern int(__stdcall *split_HeapFree)(void *heap, unsigned long flags, void *block);

EXPORT size_t measure_and_free(void *block)
{
    size_t size = split_HeapSize(GetProcessHeap(), 0, block);
    split_HeapFree(GetProcessHeap(), 0, block);
    return size;
}

EXPORT void *slot_across_pages(void)
{
    return (void *)&split_HeapFree;
}
