crtheap_add_layer(base BOTH text.c)
if(WIN32)
    crtheap_add_layer(freestanding BOTH freestanding.c)
endif()
