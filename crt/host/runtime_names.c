#include "host/runtime_names.h"

#include "base/attributes.h"
#include "pe/image.h"

static const struct runtime_kind runtimes[] = {
    {"ucrtbase.dll", false}, {"ucrtbased.dll", true}, {"msvcrt.dll", false},   {"msvcrtd.dll", true},
    {"msvcr70.dll", false},  {"msvcr70d.dll", true},  {"msvcr71.dll", false},  {"msvcr71d.dll", true},
    {"msvcr80.dll", false},  {"msvcr80d.dll", true},  {"msvcr90.dll", false},  {"msvcr90d.dll", true},
    {"msvcr100.dll", false}, {"msvcr100d.dll", true}, {"msvcr110.dll", false}, {"msvcr110d.dll", true},
    {"msvcr120.dll", false}, {"msvcr120d.dll", true},
};

const struct runtime_kind *runtime_named(const char *dll_name)
{
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (pe_names_dll(dll_name, runtimes[i].name))
            return &runtimes[i];
    return NULL;
}

const struct runtime_kind *runtime_imported_as(const char *dll_name)
{
    static const char api_set[] = "api-ms-win-crt-";
    char prefix[sizeof api_set] = "";
    for (size_t i = 0; i < sizeof prefix - 1 && dll_name[i] != '\0'; i++)
        prefix[i] = dll_name[i];
    return runtime_named(pe_names_dll(prefix, api_set) ? "ucrtbase.dll" : dll_name);
}
