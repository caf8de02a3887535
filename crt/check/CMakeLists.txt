crtheap_add_layer(stacks DEBUG arena.c images.c pages.c stacks.c unwind_${CRTHEAP_ARCH}.c wide.c)
