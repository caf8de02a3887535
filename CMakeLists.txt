cmake_minimum_required(VERSION 3.22...3.31)
project(crtheap VERSION 0.1.0 DESCRIPTION "A fast, exact replacement for the Visual Studio heap" LANGUAGES C)

option(CRTHEAP_DEVELOPER "Add the tests and benchmarks, and treat warnings as errors" OFF)
option(CRTHEAP_DOWNLOADS "Fetch libbacktrace, with which crtheap check reads DWARF" ${CRTHEAP_DEVELOPER})

include(cmake/Targets.cmake)
include(cmake/Exports.cmake)
include(cmake/Downloads.cmake)
include(cmake/Instrument.cmake)

add_subdirectory(crt)

if(CRTHEAP_DEVELOPER)
    include(cmake/Testing.cmake)
    crtheap_add_subdirectories(tests)
    if(WIN32)
        crtheap_add_subdirectories(wine-tests)
        if(EXISTS "${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt")
            add_subdirectory(bench)
        endif()
    endif()
endif()
