/*
 * The contract probe prints how a DLL's heap functions treat edge cases, one line a case. The lines hold no
 * address and nothing that depends on the pointer size, so any two runs can be compared.
 *
 * A line starts with `core` (documented, or relied on by ordinary programs) or `quirk` (undocumented, or
 * contrary to the documentation). Most end with the side effects of the call:
 *
 *     errno=    "kept" when the call left it alone
 *     lasterr=  the same for GetLastError; "-" when the system heap decides
 *     invalid=  calls of the invalid-parameter handler
 *     handler=  calls of the new handler, and the size it was given
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define MAXREQ (SIZE_MAX - 31)         /* _HEAP_MAXREQ */
#define HUGE_SIZE (SIZE_MAX - 0xFFFFF) /* below that, but never satisfied */
#define HALF (SIZE_MAX / 2 + 1)        /* doubling it wraps around */
#define UNTOUCHABLE 0x10000000U        /* larger requests are all meant to fail */
#define NATURAL_ALIGNMENT (2 * sizeof(void *))

enum standing { CORE, QUIRK };

/* Every export is cdecl, with integers and pointers for arguments, so one type serves. */
typedef uintptr_t word;
enum { MAX_ARGUMENTS = 5 };

word call_export(const char *name, const word *arguments);

/* The same, and records the side effects for say_effects. */
word watch_export(const char *name, const word *arguments);

#define CALL(name, ...) call_export(name, (const word[MAX_ARGUMENTS]){__VA_ARGS__})
#define WATCH(name, ...) watch_export(name, (const word[MAX_ARGUMENTS]){__VA_ARGS__})

/* A new handler that gives `answer` for its next `times` calls, and then 0. */
word scripted_handler(int answer, int times);

void begin_case(enum standing standing);
#define say printf
void say_flag(const char *name, bool value);
void say_size(size_t size);

enum { SYSTEM_SETS_LAST_ERROR = 1, SYSTEM_SETS_ERRNO = 2, HANDLER_SEES_PADDING = 4 };
void say_effects(unsigned allowances, size_t request);

void fill(word block, size_t size);
bool is_filled(word block, size_t size);
bool is_zero(word block, size_t from, size_t to);

void probe_handlers(void);
void probe_requests(void);
void probe_blocks(void);
void probe_whole_heap(void);
void probe_exception_messages(void);
