/* Opens a PE file that a user named, and says in one line what is wrong with it. */
#pragma once

#include <windows.h>

#include "cli/exit_codes.h"
#include "pe/image.h"

struct image_file {
    const char *name; /* for messages */
    HANDLE handle;
    uint64_t size;
    pe_image image; /* may end before the file does, but not before its sections do */
};

struct problem {
    enum exit_code exit_code; /* 0 for none */
    const char *cause;
};

/* Prints nothing. After a problem there is nothing to close. */
struct problem open_image_file(struct image_file *file, const wchar_t *path, const char *name);
void close_image_file(struct image_file *file);

/* These return 0, or an exit code once they have printed the cause. */

/* Opens native code for x64 or x86: a program or a DLL. */
int open_native_image(struct image_file *file, const wchar_t *path, const char *name);

/* Opens a program that a heap DLL can be put under. */
int open_program(struct image_file *file, const wchar_t *path, const char *name);
