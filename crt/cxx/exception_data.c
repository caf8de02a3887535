#include "cxx/exception_data.h"

#include "api/contract.h"
#include "api/fast.h"

#include <string.h>

void cxx_exception_copy(const struct exception_data *from, struct exception_data *to)
{
    if (!from->owns_what || from->what == NULL) {
        to->what = from->what;
        to->owns_what = false;
        return;
    }
    size_t size = strlen(from->what) + 1;
    char *copy = fast_malloc(size);
    if (copy == NULL)
        copy = api_malloc(size, CALL(CALLER(), FAMILY_MALLOC));
    if (copy == NULL)
        return;
    to->what = memcpy(copy, from->what, size);
    to->owns_what = true;
}

void cxx_exception_destroy(struct exception_data *data)
{
    void *message = (void *)(uintptr_t)data->what;
    if (data->owns_what && !fast_free(message))
        api_free(message, CALL(CALLER(), FAMILY_MALLOC));
    data->what = NULL;
    data->owns_what = false;
}
