crtheap_add_library(report arena.c junit.c names.c reader.c report.c sarif.c stacks.c suppressions.c table.c text.c
    wording.c writer.c)
target_compile_definitions(crtheap_report PRIVATE REPORT_VERSION="${PROJECT_VERSION}")

if(WIN32)
    add_subdirectory(symbols)
endif()
