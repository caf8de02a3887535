set(sources exports.c graft.c image.c imports.c)
if(WIN32)
    list(APPEND sources inject.c locate.c startup.c)
endif()
crtheap_add_layer(pe BOTH ${sources})

# Only the command edits files.
crtheap_add_library(pe_patch patch.c)
