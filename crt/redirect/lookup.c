#include "redirect/lookup.h"

#include "redirect/fast_layer.h"
#include "redirect/replacements.h"
#include "redirect/watch.h"

FARPROC WINAPI lookup_get_proc_address(HMODULE module, const char *name)
{
    /* A program that has just loaded a DLL comes here before it uses it. */
    watch_catch_up();

    FARPROC address = GetProcAddress(module, name);
    const void *replacement = common_replacement(system_function_at(address));
    if (replacement == NULL)
        replacement = fast_layer_replacement(address, IS_INTRESOURCE(name) ? NULL : name);
    return replacement != NULL ? (FARPROC)replacement : address;
}

static const char *delayed_name(const char *importer, const IMAGE_DELAYLOAD_DESCRIPTOR *descriptor,
                                const IMAGE_THUNK_DATA *slot)
{
    const IMAGE_THUNK_DATA *slots = (const void *)(importer + descriptor->ImportAddressTableRVA);
    const IMAGE_THUNK_DATA *names = (const void *)(importer + descriptor->ImportNameTableRVA);
    const IMAGE_THUNK_DATA *entry = &names[slot - slots];
    if (IMAGE_SNAP_BY_ORDINAL(entry->u1.Ordinal))
        return NULL;
    return (const char *)((const IMAGE_IMPORT_BY_NAME *)(importer + entry->u1.AddressOfData))->Name;
}

/* The loader would store the real function in the slot, whose page only the loader may unprotect. So a
 * replaced function is never resolved: its slot keeps pointing at the stub, and every call comes back here.
 */
void *WINAPI lookup_resolve_delay_load(void *importer, const IMAGE_DELAYLOAD_DESCRIPTOR *descriptor,
                                       void *failure_hook, void *system_hook, IMAGE_THUNK_DATA *slot,
                                       ULONG flags)
{
    const char *name = delayed_name(importer, descriptor, slot);
    if (common_replacement(system_function_named(name)) != NULL) {
        DWORD last_error = GetLastError();
        HMODULE provider = GetModuleHandleA((const char *)importer + descriptor->DllNameRVA);
        FARPROC address = provider != NULL ? GetProcAddress(provider, name) : NULL;
        const void *replacement = common_replacement(system_function_at(address));
        SetLastError(last_error);
        if (replacement != NULL)
            return (void *)replacement;
    }
    __typeof__(&lookup_resolve_delay_load) original = system_original(SYSTEM_RESOLVE_DELAY_LOAD);
    return original(importer, descriptor, failure_hook, system_hook, slot, flags);
}
