add_library(heap_model OBJECT EXCLUDE_FROM_ALL model.c)
target_link_options(heap_model INTERFACE -pthread)

add_library(heap_fake_os OBJECT EXCLUDE_FROM_ALL fake_os.c)
foreach(function IN ITEMS reserve reserve_lasting release commit decommit milliseconds)
    target_link_options(heap_fake_os INTERFACE LINKER:--wrap=os_${function})
endforeach()

set(engine crtheap_heap crtheap_os heap_model)
crtheap_add_test(test_heap_parts SOURCES test_heap_parts.c LINK ${engine})
foreach(topic IN ITEMS blocks memory failures)
    crtheap_add_test(test_heap_${topic} SOURCES test_heap_${topic}.c LINK ${engine} heap_fake_os)
endforeach()
crtheap_add_test(test_heap_threads SOURCES test_heap_threads.c LINK ${engine} THREADED)
target_link_options(test_heap_threads PRIVATE LINKER:--wrap=os_milliseconds)

# Six short phases here; `soak_heap 600` is the ten-minute run.
crtheap_add_test(soak_heap SOURCES soak_heap.c LINK ${engine} ARGS 0)

crtheap_add_fuzzer(fuzz_heap SOURCES fuzz_heap.c LINK crtheap_heap RUNS 600 ARGS -max_len=1024 -len_control=0)
if(TARGET fuzz_heap)
    target_link_libraries(fuzz_heap PRIVATE crtheap_os heap_model heap_fake_os)
endif()
