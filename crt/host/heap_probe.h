/* Asks a system heap whether it holds a block. */
#pragma once

#include <stdbool.h>
#include <windows.h>

/* Whether `block`, which is not NULL, is a live block of `heap`. May change the last error. */
bool heap_probe(HANDLE heap, const void *block);
