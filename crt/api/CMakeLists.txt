crtheap_add_layer(api EACH aligned.c exports.c new.c new_handler.c owner.c padded.c plain.c walk.c whole_heap.c)

crtheap_add_layer(fault BOTH fault.c)
crtheap_add_layer(release_blocks RELEASE release_blocks.c)
