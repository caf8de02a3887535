crtheap_add_layer(stacks DEBUG arena.c images.c pages.c stacks.c trace.c unwind_${CRTHEAP_ARCH}.c wide.c)
crtheap_add_layer(check DEBUG census.c check.c crash.c ending.c exit_entry.c fail_alloc.c faults.c guard_pages.c hooks.c
    marks.c output.c plain_report.c quarantine.c reporter.c roots.c stream.c threads.c)

# The x86 unwinder follows frame pointers through the heap's own frames to the caller's.
if(CRTHEAP_ARCH STREQUAL x86)
    get_property(debug_layers GLOBAL PROPERTY CRTHEAP_DEBUG_LAYERS)
    foreach(layer IN LISTS debug_layers ITEMS crtheap_cxx)
        target_compile_options(${layer} PRIVATE -fno-omit-frame-pointer)
    endforeach()
endif()
