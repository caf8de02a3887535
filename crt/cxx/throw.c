#include "cxx/throw.h"

#include "cxx/exception_data.h"
#include "cxx/msvc_abi.h"
#include "cxx/operators.h"

#include <windows.h>

extern IMAGE_DOS_HEADER __ImageBase;

/* Each class derives from the one before it, and none adds a member. */
enum class_id { EXCEPTION, BAD_ALLOC, BAD_ARRAY_NEW_LENGTH, CLASS_COUNT };

_Static_assert((int)CLASS_COUNT <= (int)MAX_CLASS_DEPTH, "the records have room for every base");

struct exception {
    const void *vtable;
    struct exception_data data;
};

struct class_records {
    const struct object_locator *vtable_locator; /* this and the next two are the vtable */
    void *(THISCALL *deleting_destructor)(struct exception *self, unsigned flags);
    const char *(THISCALL *what)(const struct exception *self);

    struct object_locator locator;
    struct class_hierarchy hierarchy;
    image_ref bases[MAX_CLASS_DEPTH];
    struct base_descriptor as_base;
    struct catchable_type catchable;
    struct catchable_types catchables;
    struct throw_info throw_info;
};

/* Programs may not destroy a type_info, and it has no other virtual function. */
static const void *const type_info_vtable[1];

static struct type_descriptor types[CLASS_COUNT] = {
    [EXCEPTION] = {type_info_vtable, NULL, ".?AVexception@std@@"},
    [BAD_ALLOC] = {type_info_vtable, NULL, ".?AVbad_alloc@std@@"},
    [BAD_ARRAY_NEW_LENGTH] = {type_info_vtable, NULL, ".?AVbad_array_new_length@std@@"},
};

/* C cannot write an image-relative constant, so these are filled in before the first throw. */
static struct class_records classes[CLASS_COUNT];

static const void *vtable_of(enum class_id id)
{
    return &classes[id].deleting_destructor;
}

static THISCALL void destroy(struct exception *self)
{
    cxx_exception_destroy(&self->data);
}

static THISCALL void *destroy_and_delete(struct exception *self, unsigned flags)
{
    const unsigned also_delete = 1;
    destroy(self);
    if (flags & also_delete)
        cxx_delete(self, CALL(CALLER(), FAMILY_NEW));
    return self;
}

static THISCALL const char *what(const struct exception *self)
{
    return self->data.what != NULL ? self->data.what : "Unknown exception";
}

/* Catching by value slices, so the copy takes the vtable of the class that was caught. */
static struct exception *copy_as(enum class_id id, struct exception *self, const struct exception *other)
{
    *self = (struct exception){.vtable = vtable_of(id)};
    cxx_exception_copy(&other->data, &self->data);
    return self;
}

static THISCALL struct exception *copy_exception(struct exception *self, const struct exception *other)
{
    return copy_as(EXCEPTION, self, other);
}

static THISCALL struct exception *copy_bad_alloc(struct exception *self, const struct exception *other)
{
    return copy_as(BAD_ALLOC, self, other);
}

static THISCALL struct exception *copy_bad_length(struct exception *self, const struct exception *other)
{
    return copy_as(BAD_ARRAY_NEW_LENGTH, self, other);
}

static image_ref ref(const void *address)
{
    uintptr_t base = REFS_ARE_RELATIVE ? (uintptr_t)&__ImageBase : 0;
    return (image_ref)((uintptr_t)address - base);
}

static void describe_for_rtti(enum class_id id)
{
    struct class_records *class = &classes[id];
    class->vtable_locator = &class->locator;
    class->deleting_destructor = destroy_and_delete;
    class->what = what;
    class->locator = (struct object_locator){.is_image_relative = REFS_ARE_RELATIVE,
                                             .type = ref(&types[id]),
                                             .hierarchy = ref(&class->hierarchy),
                                             .self = ref(&class->locator)};
    class->hierarchy = (struct class_hierarchy){.count = id + 1, .bases = ref(class->bases)};
    class->as_base = (struct base_descriptor){ref(&types[id]), id, AT_OBJECT_START, BASE_HAS_HIERARCHY,
                                              ref(&class->hierarchy)};
    for (unsigned up = 0; up <= id; up++)
        class->bases[up] = ref(&classes[id - up].as_base);
}

static void describe_for_throwing(enum class_id id, const void *copy_constructor)
{
    struct class_records *class = &classes[id];
    class->catchable =
        (struct catchable_type){id == BAD_ALLOC ? CATCHABLE_IS_BAD_ALLOC : 0, ref(&types[id]),
                                AT_OBJECT_START, sizeof(struct exception), ref(copy_constructor)};
    class->catchables.count = id + 1;
    for (unsigned up = 0; up <= id; up++)
        class->catchables.types[up] = ref(&classes[id - up].catchable);
    class->throw_info =
        (struct throw_info){.destructor = ref(destroy), .catchable_types = ref(&class->catchables)};
}

static BOOL CALLBACK describe_classes(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once, (void)parameter, (void)context;
    const void *const copy_constructors[CLASS_COUNT] = {copy_exception, copy_bad_alloc, copy_bad_length};
    for (enum class_id id = 0; id < CLASS_COUNT; id++) {
        describe_for_rtti(id);
        describe_for_throwing(id, copy_constructors[id]);
    }
    return TRUE;
}

static _Noreturn void throw_as(enum class_id id, const char *message)
{
    static INIT_ONCE described = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&described, describe_classes, NULL, NULL);

    struct exception object = {vtable_of(id), {.what = message}};
    const ULONG_PTR parameters[] = {
        [THROWN_MAGIC] = CXX_EXCEPTION_MAGIC,
        [THROWN_OBJECT] = (ULONG_PTR)&object,
        [THROWN_INFO] = (ULONG_PTR)&classes[id].throw_info,
        [THROWN_IMAGE_BASE] = (ULONG_PTR)&__ImageBase,
    };
    for (;;)
        RaiseException(CXX_EXCEPTION_CODE, EXCEPTION_NONCONTINUABLE, THROWN_PARAMETERS, parameters);
}

_Noreturn void cxx_throw_bad_alloc(void)
{
    throw_as(BAD_ALLOC, "bad allocation");
}

_Noreturn void cxx_throw_bad_array_new_length(void)
{
    throw_as(BAD_ARRAY_NEW_LENGTH, "bad array new length");
}
