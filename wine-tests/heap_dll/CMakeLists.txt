crtheap_add_program(heap_misuse RUNTIME ucrt SOURCES misuse.c LINK crtheap)
crtheap_add_test(test_heap_misuse SOURCES test_misuse.c ALSO_MICROSOFT DEPENDS heap_misuse)

crtheap_add_test(test_foreign_blocks RUNTIME ucrt SOURCES test_foreign_blocks.c functions.c ALSO_MICROSOFT
    DEPENDS crtheap crtheapd)
crtheap_add_test(test_whole_heap RUNTIME ucrt SOURCES test_whole_heap.c functions.c DEPENDS crtheap)

foreach(dll IN ITEMS crtheap crtheapd)
    crtheap_add_test(test_aligned_crossing_${dll} RUNTIME ucrt SOURCES test_aligned_crossing.c functions.c
        ALSO_MICROSOFT DEPENDS ${dll} ARGS ${dll}.dll)
    crtheap_add_test(test_windows_habits_${dll} RUNTIME ucrt SOURCES test_windows_habits.c functions.c
        LINK crtheap_pe crtheap_base ntdll DEPENDS ${dll} ARGS ${dll}.dll)
endforeach()

crtheap_add_program(relay_on_msvcrt DLL RUNTIME msvcrt SOURCES relay.c)
crtheap_add_msvc_program(relay_on_nothing DLL SOURCES relay.c)
crtheap_add_test(test_callers_runtime RUNTIME ucrt SOURCES test_callers_runtime.c functions.c ALSO_MICROSOFT
    DEPENDS crtheap relay_on_msvcrt relay_on_nothing)
