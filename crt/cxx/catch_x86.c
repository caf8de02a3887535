/* gcc has no __try, so linking a handler into the chain at fs:0, and resuming there, are assembly. */
#include "cxx/catch.h"

#include "api/host.h"
#include "cxx/caught.h"

#define SAVE_REGISTERS "    push %ebp; push %ebx; push %esi; push %edi\n"
#define RESTORE_REGISTERS "    pop %edi; pop %esi; pop %ebx; pop %ebp\n"

__asm__(".text\n"
        ".globl _cxx_catch_all, _cxx_catch_resume, _cxx_catch_unwind\n"
        "_cxx_catch_all:\n" SAVE_REGISTERS "    push $_cxx_catch_handler\n"
        "    pushl %fs:0\n"
        "    mov %esp, %fs:0\n"
        "    pushl 32(%esp)\n" /* context */
        "    call *32(%esp)\n" /* body */
        "    add $4, %esp\n"
        "1:  popl %fs:0\n"
        "    add $4, %esp\n" RESTORE_REGISTERS "    ret\n"

        "_cxx_catch_resume:\n"
        "    mov 4(%esp), %esp\n"
        "    xor %eax, %eax\n"
        "    jmp 1b\n"

        "_cxx_catch_unwind:\n" SAVE_REGISTERS "    push $0\n"
        "    pushl 28(%esp)\n" /* record */
        "    push $2f\n"
        "    pushl 32(%esp)\n" /* frame */
        "    call _RtlUnwind@16\n"
        "2:\n" RESTORE_REGISTERS "    ret\n");

/* Returns NULL from the cxx_catch_all that linked `frame`. */
_Noreturn void cxx_catch_resume(void *frame);

/* RtlUnwind, which keeps no register, made callable. */
void cxx_catch_unwind(void *frame, EXCEPTION_RECORD *record);

/* The runtime's record of an object that a catch block is using. */
struct frame_info {
    void *object;
    struct frame_info *next;
};

/* Unwinding a catch block that rethrew destroys its object, unless the runtime knows of another user. */
static void unwind_keeping_object(void *frame, EXCEPTION_RECORD *record)
{
    const void *thrower = (const void *)record->ExceptionInformation[THROWN_INFO];
    void *(*link)(struct frame_info *, void *) = host_cxx_support("_CreateFrameInfo", thrower);
    void (*unlink)(struct frame_info *) = host_cxx_support("_FindAndUnlinkFrame", thrower);
    bool can_register = link != NULL && unlink != NULL;
    struct frame_info in_use;
    if (can_register)
        link(&in_use, caught_object(record, frame));
    cxx_catch_unwind(frame, record);
    if (can_register)
        unlink(&in_use);
}

EXCEPTION_DISPOSITION cxx_catch_handler(EXCEPTION_RECORD *record, void *frame)
{
    if (!is_cxx_exception(record) || (record->ExceptionFlags & EXCEPTION_UNWIND))
        return ExceptionContinueSearch;
    unwind_keeping_object(frame, record);
    destroy_caught(record, frame);
    cxx_catch_resume(frame);
}
