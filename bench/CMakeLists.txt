crtheap_add_library(bench_common
    common/basics.c common/filter.c common/machine.c common/markdown.c common/memory.c common/process.c
    common/statistics.c common/threads.c)
target_include_directories(crtheap_bench_common PUBLIC .)

crtheap_add_executable(bench main.c
    modes/chart.c modes/leak_scan.c modes/matrix.c modes/measure.c modes/modes.c modes/programs.c modes/record.c
    modes/stock.c modes/suite.c modes/tables.c
    workloads/blocks.c workloads/buffers.c workloads/catalog.c workloads/churn.c workloads/exports.c
    workloads/footprint.c workloads/heap_under_test.c workloads/inspection.c workloads/phases.c workloads/replay.c
    workloads/structures.c workloads/threads.c)
target_link_libraries(bench PRIVATE crtheap_bench_common)
target_compile_definitions(bench PRIVATE "STOCK_FOLDER=\"${CRTHEAP_MICROSOFT}\"")
target_link_options(bench PRIVATE -municode $<$<STREQUAL:${CRTHEAP_ARCH},x86>:LINKER:--large-address-aware>)

add_library(bench-recorder SHARED recorder/recorder.c)
target_include_directories(bench-recorder PRIVATE .)
target_link_libraries(bench-recorder PRIVATE crtheap_pe crtheap_base crtheap_freestanding)
crtheap_compile_freestanding(bench-recorder)
crtheap_link_freestanding(bench-recorder recorder_entry)
add_dependencies(bench bench-recorder crtheap crtheapd crtheap_cli)

foreach(script IN ITEMS churn.tcl database.py documents.py trees.py)
    configure_file(scripts/${script} "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bench-scripts/${script}" COPYONLY)
endforeach()
