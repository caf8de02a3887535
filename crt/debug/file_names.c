#include "debug/file_names.h"

#include <string.h>
#include <windows.h>

#include "debug/lock.h"
#include "debug/observer.h"
#include "debug/roster.h"
#include "os/loader.h"

enum { BUCKET_COUNT = 256 };

/* Kept for good, and shared by every module that had this text. */
struct saved_name {
    uint32_t marker; /* NOT_A_DEBUG_BLOCK */
    struct saved_name *next;
    char text[];
};

atomic_bool file_names_in_use;

/* Only touched while the roster is open. */
static struct saved_name *saved_names[BUCKET_COUNT];

static bool is_readable(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) && region.State == MEM_COMMIT &&
           !(region.Protect & (PAGE_NOACCESS | PAGE_GUARD));
}

bool file_name_read(const char *name, char *copy, size_t capacity)
{
    DWORD last_error = GetLastError();
    bool readable = true;
    size_t length = 0;
    for (; length < capacity - 1; length++) {
        if (length == 0 || (uintptr_t)(name + length) % OS_PAGE == 0)
            readable = is_readable(name + length);
        if (!readable || !name[length])
            break;
        copy[length] = name[length];
    }
    copy[length] = 0;
    SetLastError(last_error);
    return readable;
}

static struct saved_name **bucket_of(const char *text)
{
    enum { MULTIPLIER = 31 };
    unsigned hash = 0;
    while (*text)
        hash = hash * MULTIPLIER + (unsigned char)*text++;
    return &saved_names[hash % BUCKET_COUNT];
}

/* NULL if memory has run out. */
static const char *save(const char *text)
{
    struct saved_name **bucket = bucket_of(text);
    for (const struct saved_name *saved = *bucket; saved; saved = saved->next)
        if (strcmp(saved->text, text) == 0)
            return saved->text;
    size_t size = strlen(text) + 1;
    struct saved_name *saved = heap_alloc(sizeof *saved + size);
    if (!saved)
        return NULL;
    *saved = (struct saved_name){.marker = NOT_A_DEBUG_BLOCK, .next = *bucket};
    *bucket = saved;
    return memcpy(saved->text, text, size);
}

static void CALLBACK save_names_of(ULONG reason, const struct loader_notification *module, void *context)
{
    (void)context;
    if (reason != LOADER_UNLOADED || !load_relaxed(&file_names_in_use) || process_is_exiting() ||
        !is_readable(module->base))
        return;
    struct block_list *list = roster_open();
    for (struct debug_block *block = NULL; (block = list_next(list, block));)
        if (block_is_sealed(block) && (uintptr_t)block->header.file - (uintptr_t)module->base < module->size)
            block->header.file = save(block->header.file);
    roster_close();
}

void file_names_outlive_modules(void)
{
    void *cookie;
    LdrRegisterDllNotification(0, save_names_of, NULL, &cookie);
}
