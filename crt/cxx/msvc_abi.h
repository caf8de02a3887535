/* The records with which MSVC-ABI code throws, catches and identifies an object. */
#pragma once

#include <stdint.h>

#ifdef _WIN64
#define THISCALL
#else
#define THISCALL __attribute__((thiscall))
#endif

#define CXX_EXCEPTION_CODE 0xE06D7363U
#define CXX_EXCEPTION_MAGIC 0x19930520U

/* The parameters of that exception. x86 has no image base. */
enum { THROWN_MAGIC, THROWN_OBJECT, THROWN_INFO, THROWN_IMAGE_BASE };
enum { REFS_ARE_RELATIVE = sizeof(void *) == sizeof(uint64_t) };
enum { THROWN_PARAMETERS = REFS_ARE_RELATIVE ? THROWN_IMAGE_BASE + 1 : THROWN_IMAGE_BASE };

/* An address on x86; an offset from the image base on x64. */
typedef uint32_t image_ref;

/* Room for the classes that we throw. */
enum { MAX_CLASS_DEPTH = 3, MAX_TYPE_NAME = 32 };

struct throw_info {
    uint32_t attributes;
    image_ref destructor;
    image_ref forward_compatibility;
    image_ref catchable_types;
};

/* Where a base class lies in an object. */
struct base_offset {
    int32_t member, vbtable, in_vbtable;
};

#define AT_OBJECT_START ((struct base_offset){.vbtable = -1})

enum { CATCHABLE_IS_BAD_ALLOC = 0x10 };

struct catchable_type {
    uint32_t flags;
    image_ref type;
    struct base_offset offset;
    uint32_t size;
    image_ref copy_constructor;
};

struct catchable_types {
    uint32_t count;
    image_ref types[MAX_CLASS_DEPTH]; /* most derived first */
};

/* A std::type_info. It must be writable, because name() caches its answer. */
struct type_descriptor {
    const void *vtable;
    void *undecorated_name;
    char name[MAX_TYPE_NAME];
};

enum { BASE_HAS_HIERARCHY = 0x40 };

struct base_descriptor {
    image_ref type;
    uint32_t base_count;
    struct base_offset offset;
    uint32_t attributes;
    image_ref hierarchy;
};

struct class_hierarchy {
    uint32_t signature, attributes;
    uint32_t count;
    image_ref bases; /* an array of references to base descriptors, the class itself first */
};

/* Found through the word before a vtable. */
struct object_locator {
    uint32_t is_image_relative;
    uint32_t offset, constructor_offset;
    image_ref type;
    image_ref hierarchy;
    image_ref self; /* read on x64 only */
};
