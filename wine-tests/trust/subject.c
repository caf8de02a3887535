#include "subject.h"

#include <stdio.h>
#include <string.h>

enum { CHURN_BLOCKS = 256, TAG = 0x5A };

struct functions heap;
const char *heap_dll;

/* Not through stdio, whose lock a killed thread might hold. */
void say(const char *text)
{
    DWORD written;
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), text, (DWORD)strlen(text), &written, NULL);
}

void expect(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    char message[512];
    snprintf(message, sizeof message, "%s:%d: expected %s\n", file, line, condition);
    say(message);
    TerminateProcess(GetCurrentProcess(), 1);
}

void load_heap(void)
{
    if (heap_dll) {
        heap = functions_of(heap_dll);
        return;
    }
    heap = functions_of("ucrtbase.dll");
    heap.malloc = malloc; /* these four through our own imports, as a program calls them */
    heap.calloc = calloc;
    heap.realloc = realloc;
    heap.free = free;
    heap.heapmin = _heapmin;
    heap.heapchk = _heapchk;
    heap.heapwalk = _heapwalk;
    struct functions ours = functions_of(GetModuleHandleA("crtheapd.dll") ? "crtheapd.dll" : "crtheap.dll");
    heap.owns = ours.owns;
    heap.get_stats = ours.get_stats;
}

uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

size_t random_size(uint32_t *state, size_t size_max)
{
    size_t bound = size_max >> next_random(state) % (32U - (unsigned)__builtin_clz((unsigned)size_max));
    return 1 + next_random(state) % bound;
}

void *make_block(size_t size)
{
    size += sizeof size + 1;
    unsigned char *block = heap.malloc(size);
    EXPECT(block && heap.owns(block));
    memcpy(block, &size, sizeof size);
    block[size - 1] = TAG;
    return block;
}

void drop_block(void *block)
{
    size_t size;
    memcpy(&size, block, sizeof size);
    EXPECT(heap.msize(block) == size && ((unsigned char *)block)[size - 1] == TAG);
    heap.free(block);
}

void churn(uint32_t seed, size_t count, size_t size_max)
{
    void *blocks[CHURN_BLOCKS] = {0};
    while (count--) {
        void **place = &blocks[next_random(&seed) % CHURN_BLOCKS];
        if (*place)
            drop_block(*place);
        *place = make_block(random_size(&seed, size_max));
    }
    for (size_t index = 0; index < CHURN_BLOCKS; index++)
        if (blocks[index])
            drop_block(blocks[index]);
}

HANDLE start_thread(DWORD(WINAPI *body)(void *), void *argument)
{
    HANDLE thread = CreateThread(NULL, 0, body, argument, 0, NULL);
    EXPECT(thread != NULL);
    return thread;
}

void join_thread(HANDLE thread)
{
    EXPECT(WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0);
    CloseHandle(thread);
}

size_t private_bytes(DWORD states)
{
    size_t total = 0;
    MEMORY_BASIC_INFORMATION region;
    for (const char *at = NULL; VirtualQuery(at, &region, sizeof region); at += region.RegionSize)
        total += region.Type == MEM_PRIVATE && region.State & states ? region.RegionSize : 0;
    return total;
}

static bool play(const struct scenario *scenarios, const char *name)
{
    while (scenarios->name && strcmp(scenarios->name, name) != 0)
        scenarios++;
    if (scenarios->name)
        scenarios->play();
    return scenarios->name != NULL;
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    heap_dll = argv[2];
    EXPECT(play(life_cycle_scenarios, argv[1]) || play(memory_scenarios, argv[1]));
    say("done\n");
    return 0;
}
