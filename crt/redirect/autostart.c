/* The object that a program or DLL links in order to be redirected as it starts. It is one pointer among the
 * C initialisers, which Microsoft's start-up code and MinGW's both run, and which no linker discards. */

int crtheap_autostart(void);

__attribute__((section(".CRT$XIB"), used)) static int (*const start_redirecting)(void) = crtheap_autostart;

#if defined(__i386__) && !defined(__clang__)
/* Says that the object has no exception handlers, which /SAFESEH demands of all. clang adds this by itself.
 */
__asm__(".def \"@feat.00\"; .scl 3; .type 0; .endef\n.globl \"@feat.00\"\n.set \"@feat.00\", 1");
#endif
