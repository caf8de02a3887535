/* trust_subject.exe SCENARIO [DLL]: plays one scenario on that DLL, or, with none, on its own C runtime,
 * which the launcher must have redirected. It prints "done" only if every expectation held. */
#pragma once

#include "heap_dll/functions.h"

#include <stdbool.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Filled in by load_heap. */
extern struct functions heap;
extern const char *heap_dll;
void load_heap(void);

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
void expect(bool holds, const char *condition, const char *file, int line);
void say(const char *text);

uint32_t next_random(uint32_t *state);

/* Every power of two up to `size_max` is about as likely as another. */
size_t random_size(uint32_t *state, size_t size_max);

/* A block of at least `size` bytes that records its own size, so that any thread can check it as it frees it.
 */
void *make_block(size_t size);
void drop_block(void *block);

/* Makes and drops `count` blocks, up to a few hundred at a time. */
void churn(uint32_t seed, size_t count, size_t size_max);

HANDLE start_thread(DWORD(WINAPI *body)(void *), void *argument);
void join_thread(HANDLE thread);

/* Of the whole process, as VirtualQuery sees it. `states` has MEM_COMMIT, MEM_RESERVE or both. */
size_t private_bytes(DWORD states);

struct scenario {
    const char *name;
    void (*play)(void);
};

/* Each ends with an empty entry. */
extern const struct scenario life_cycle_scenarios[];
extern const struct scenario memory_scenarios[];
