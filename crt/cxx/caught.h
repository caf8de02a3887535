/* What the x64 and x86 forms of cxx_catch_all share. */
#pragma once

#include "cxx/msvc_abi.h"

#include <stdbool.h>
#include <windows.h>

static inline bool is_cxx_exception(const EXCEPTION_RECORD *record)
{
    return record->ExceptionCode == CXX_EXCEPTION_CODE && record->NumberParameters >= THROWN_PARAMETERS;
}

/*
 * The object that the catcher at `frame` must destroy, or NULL. A bare `throw;` may have no object, and one
 * that lies above the frame belongs to a catch block that is still running there.
 */
static inline void *caught_object(const EXCEPTION_RECORD *record, const void *frame)
{
    ULONG_PTR object = record->ExceptionInformation[THROWN_OBJECT];
    return object < (ULONG_PTR)frame ? (void *)object : NULL;
}

/* The object lives in the thrower's frame: call this after unwinding, but before that stack is reused. */
static inline void destroy_caught(const EXCEPTION_RECORD *record, const void *frame)
{
    void *object = caught_object(record, frame);
    const struct throw_info *info = (const struct throw_info *)record->ExceptionInformation[THROWN_INFO];
    if (object == NULL || info == NULL || info->destructor == 0)
        return;
    ULONG_PTR base = REFS_ARE_RELATIVE ? record->ExceptionInformation[THROWN_IMAGE_BASE] : 0;
    ((void(THISCALL *)(void *))(base + info->destructor))(object);
}
