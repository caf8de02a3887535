crtheap_add_library(pe_sample sample.c)
target_include_directories(crtheap_pe_sample INTERFACE .)

set(libraries crtheap_pe_sample crtheap_pe_patch crtheap_pe crtheap_base $<$<BOOL:${WIN32}>:ntdll>)
crtheap_add_test(test_pe_reader SOURCES test_pe_reader.c LINK ${libraries})
crtheap_add_test(test_pe_patch SOURCES test_pe_patch.c LINK ${libraries})

set(seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")
crtheap_add_fuzzer(fuzz_pe SOURCES fuzz_pe.c LINK crtheap_pe_patch crtheap_pe CORPUS "${seeds}" RUNS 100000
    ARGS -max_len=8192 -malloc_limit_mb=4 -rss_limit_mb=1024)
if(TARGET fuzz_pe)
    file(MAKE_DIRECTORY "${seeds}")
    crtheap_add_executable(write_pe_seeds write_seeds.c)
    target_link_libraries(write_pe_seeds PRIVATE crtheap_pe_sample)
    add_custom_command(TARGET write_pe_seeds POST_BUILD COMMAND write_pe_seeds WORKING_DIRECTORY "${seeds}" VERBATIM)
    add_dependencies(fuzz_pe write_pe_seeds)
endif()
