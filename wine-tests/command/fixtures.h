/* What the tests of the command share. */
#pragma once

#include "pe/image.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/test.h"

#ifdef _WIN64
#define OWN "x64"
#define OTHER "x86"
#else
#define OWN "x86"
#define OTHER "x64"
#endif

/* "é 日本", in UTF-8. */
#define FOREIGN_NAME "\xC3\xA9 \xE6\x97\xA5\xE6\x9C\xAC"

/* A built file of the other architecture. Skips the test when that has not been built. */
char *other_bin_path(const char *name);

/* Makes the folder, which may be several deep, and copies a file into it. Returns the copy's path. */
char *place(const char *file, const char *folder);

/* A PE file in memory, whose bytes a test may change before saving it. */
struct edited {
    uint8_t *bytes;
    size_t size;
    pe_image image;
};

struct edited load_image(const char *path);

/* Changes the name of an imported DLL to one that is no longer. */
void rename_import(const struct edited *file, const char *from, const char *to);

void expect_output(struct run run, const char *output);

/* The exit code, one line on stderr that holds `cause`, and nothing on stdout. */
void expect_refusal(struct run run, unsigned exit_code, const char *cause);

size_t count_files(const char *folder);
