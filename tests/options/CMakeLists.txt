set(libraries crtheap_options crtheap_base)
if(WIN32)
    list(APPEND libraries crtheap_os crtheap_pe ntdll)
endif()
crtheap_add_test(test_options SOURCES test_options.c LINK ${libraries})
crtheap_add_fuzzer(fuzz_options SOURCES fuzz_options.c LINK ${libraries} CORPUS seeds RUNS 100000
    ARGS -max_len=1024 -malloc_limit_mb=4 -rss_limit_mb=1024)
