/* A DLL that starts before the heap DLL and ends after it, where the way in allows, and allocates meanwhile.
 */
#pragma once

/* Has the companion's DllMain call `hook` with each later reason. */
void companion_watch(void (*hook)(unsigned long reason));

/* What its DllMain got from a heap DLL that was mapped, started or not; or NULL. It holds 100 bytes. */
void *companion_first_block(void);
