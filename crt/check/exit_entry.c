#include "check/exit_entry.h"

struct exit_entry entry_to_exit, entry_to_exit_process;

/* clang-format off */
#ifdef _WIN64
#define DEFINE_ENTER(name)                                    \
    __asm__(".text\n"                                         \
            ".globl enter_" #name "\n"                        \
            "enter_" #name ":\n"                              \
            "    lea entry_to_" #name "(%rip), %rax\n"        \
            ".irp register, rsp, rbx, rbp, rsi, rdi, r12, r13, r14, r15\n" \
            "    mov %\\register, (%rax)\n"                   \
            "    add $8, %rax\n"                              \
            ".endr\n"                                         \
            ".irp number, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n" \
            "    movups %xmm\\number, (%rax)\n"               \
            "    add $16, %rax\n"                             \
            ".endr\n"                                         \
            "    jmp on_" #name "\n")
#else
#define DEFINE_ENTER(name)                                    \
    __asm__(".text\n"                                         \
            ".globl _enter_" #name "\n"                       \
            "_enter_" #name ":\n"                             \
            "    mov $_entry_to_" #name ", %eax\n"            \
            ".irp register, esp, ebx, ebp, esi, edi\n"        \
            "    mov %\\register, (%eax)\n"                   \
            "    add $4, %eax\n"                              \
            ".endr\n"                                         \
            "    jmp _on_" #name "\n")
#endif
/* clang-format on */

DEFINE_ENTER(exit);
DEFINE_ENTER(exit_process);
