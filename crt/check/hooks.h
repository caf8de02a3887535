/* The imports through which the checker sees a program end. */
#pragma once

/* Replaces them in one module. It may be called again for the same module. */
void hooks_install(const void *module);
