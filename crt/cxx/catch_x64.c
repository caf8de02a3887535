/* gcc has no __try, so the frame that names our exception handler is assembly. */
#include "cxx/catch.h"

#include "cxx/caught.h"

/* The nop keeps the return address out of the epilogue, where no handler applies. */
__asm__(".text\n"
        ".globl cxx_catch_all, cxx_catch_landing\n"
        ".def cxx_catch_all; .scl 2; .type 32; .endef\n"
        ".seh_proc cxx_catch_all\n"
        "cxx_catch_all:\n"
        "    sub $40, %rsp\n"
        "    .seh_stackalloc 40\n"
        "    .seh_endprologue\n"
        "    .seh_handler cxx_catch_handler, @except, @unwind\n"
        "    mov %rcx, %rax\n"
        "    mov %rdx, %rcx\n"
        "    call *%rax\n"
        "    nop\n"
        "cxx_catch_landing:\n"
        "    add $40, %rsp\n"
        "    ret\n"
        ".seh_endproc\n");

void cxx_catch_landing(void);

/* Called once to choose a catcher, and again when the unwind that it starts has reached the frame. */
EXCEPTION_DISPOSITION cxx_catch_handler(EXCEPTION_RECORD *record, void *frame, CONTEXT *context,
                                        DISPATCHER_CONTEXT *dispatcher)
{
    (void)context;
    if (!is_cxx_exception(record))
        return ExceptionContinueSearch;
    if (record->ExceptionFlags & EXCEPTION_TARGET_UNWIND) {
        destroy_caught(record, frame);
    } else if (!(record->ExceptionFlags & EXCEPTION_UNWIND)) {
        CONTEXT scratch;
        RtlUnwindEx(frame, (void *)cxx_catch_landing, record, NULL, &scratch, dispatcher->HistoryTable);
    }
    return ExceptionContinueSearch;
}
