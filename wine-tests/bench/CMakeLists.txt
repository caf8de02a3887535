crtheap_add_program(bench_test_heap DLL SOURCES heap_with_quirks.c)
crtheap_add_program(bench_subject RUNTIME ucrt SOURCES subject.c)
crtheap_add_test(test_bench SOURCES test_bench.c DEPENDS bench bench_test_heap bench_subject)

crtheap_add_test(test_bench_statistics SOURCES test_statistics.c ../../bench/common/statistics.c)
target_include_directories(test_bench_statistics PRIVATE ../../bench)
