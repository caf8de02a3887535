#include "pe/startup.h"

#include <windows.h>

#include "pe/graft.h"
#include "pe/imports.h"
#include "pe/locate.h"

/* Written once, under the loader lock. */
static struct {
    bool examined;
    bool requested;
    const pe_graft_record *graft;
} startup;

static bool is_in_this_module(uint64_t address)
{
    pe_image self;
    return pe_open_module(&self, pe_this_module()) == PE_OK && address - (uintptr_t)self.bytes < self.size;
}

/* An injected graft lies beyond the image, at the start of an allocation of its own. */
static const pe_graft_record *find_injected_graft(const pe_image *program)
{
    uint32_t table_rva = pe_get_directory(program, PE_DIRECTORY_IMPORT).rva;
    if (table_rva < program->size)
        return NULL;
    const pe_graft_record *record = (const pe_graft_record *)(program->bytes + table_rva) - 1;
    MEMORY_BASIC_INFORMATION region;
    if (!VirtualQuery(record, &region, sizeof region) || region.AllocationBase != record ||
        region.State != MEM_COMMIT)
        return NULL;
    return record->magic == PE_GRAFT_MAGIC ? record : NULL;
}

static void restore_headers(const pe_image *program, const pe_graft_record *record)
{
    void *headers = (void *)program->bytes;
    size_t size = (size_t)((const uint8_t *)program->sections - program->bytes);
    DWORD protection;
    if (VirtualProtect(headers, size, PAGE_READWRITE, &protection)) {
        pe_graft_undo(record, program);
        VirtualProtect(headers, size, protection, &protection);
    }
}

static bool imports_startup_symbol(const pe_image *program)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, program, PE_IMPORTS_STATIC);
    return pe_seek_symbol(&walk, PE_STARTUP_SYMBOL) && is_in_this_module((uintptr_t)*pe_slot(&walk));
}

static void examine_program(void)
{
    pe_image program;
    startup.examined = true;
    if (pe_open_module(&program, GetModuleHandleW(NULL)) != PE_OK)
        return;

    const pe_graft_record *injected = find_injected_graft(&program);
    const pe_graft_record *graft = injected ? injected : pe_find_graft(&program);
    if (graft && is_in_this_module(graft->slots[0])) {
        startup.graft = graft;
        if (injected)
            restore_headers(&program, injected);
    }
    startup.requested = startup.graft || imports_startup_symbol(&program);
}

bool pe_startup_requested(void)
{
    if (!startup.examined)
        examine_program();
    return startup.requested;
}

const char *pe_startup_options(void)
{
    return pe_startup_requested() && startup.graft ? pe_graft_options(startup.graft) : "";
}
