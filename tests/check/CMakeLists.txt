if(NOT WIN32)
    return()
endif()

set(layers crtheap_stacks crtheap_pe crtheap_os crtheap_base ntdll)
crtheap_add_test(test_stacks SOURCES test_stacks.c LINK ${layers})
crtheap_add_test(test_unwind SOURCES test_unwind.c LINK ${layers})
target_compile_options(test_unwind PRIVATE -O2 -fno-optimize-sibling-calls)
