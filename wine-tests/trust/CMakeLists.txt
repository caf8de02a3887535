crtheap_add_program(trust_companion DLL RUNTIME ucrt SOURCES companion.c)

set(subjects trust_subject)
if(CRTHEAP_ARCH STREQUAL x86)
    list(APPEND subjects trust_subject_large)
endif()
foreach(subject IN LISTS subjects)
    crtheap_add_program(${subject} RUNTIME ucrt SOURCES subject.c life_cycle.c memory.c ../heap_dll/functions.c
        LINK trust_companion test_support_ucrt)
endforeach()
if(CRTHEAP_ARCH STREQUAL x86)
    target_link_options(trust_subject_large PRIVATE LINKER:--large-address-aware)
endif()

# lld-link keeps the imports in the order in which they are first used.
crtheap_add_msvc_imports(trust_companion_imports trust_companion.dll companion.def)
foreach(dll IN ITEMS crtheap crtheapd)
    crtheap_add_msvc_program(trust_early_${dll} SOURCES early.c LINK trust_companion_imports ${dll} client_kernel32)
    list(APPEND subjects trust_early_${dll})
endforeach()

crtheap_add_test(test_trust SOURCES test_trust.c DEPENDS ${subjects} crtheap crtheapd crtheap_cli TIMEOUT 600)
