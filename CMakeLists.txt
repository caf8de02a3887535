cmake_minimum_required(VERSION 3.22...3.31)

file(STRINGS include/crtheap.h version REGEX "^#define CRTHEAP_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(crtheap VERSION ${version} DESCRIPTION "A fast, exact replacement for the Visual Studio heap" LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/crtheap.h)

option(CRTHEAP_DEVELOPER "Add the tests and benchmarks, and treat warnings as errors" OFF)
option(CRTHEAP_DOWNLOADS "Fetch libbacktrace, with which crtheap check reads DWARF" ${CRTHEAP_DEVELOPER})

if(MSVC OR NOT (WIN32 OR CRTHEAP_DEVELOPER))
    message(FATAL_ERROR "crtheap is built for Windows with MinGW-w64 gcc or clang. With Visual Studio, unpack a "
        "package and use find_package(crtheap).")
endif()

include(cmake/Targets.cmake)
include(cmake/Exports.cmake)
include(cmake/Downloads.cmake)
include(cmake/Instrument.cmake)
include(cmake/Ship.cmake)

add_subdirectory(crt)
if(WIN32)
    include(cmake/Package.cmake)
endif()

if(CRTHEAP_DEVELOPER)
    include(cmake/Testing.cmake)
    crtheap_add_subdirectories(tests)
    if(WIN32)
        crtheap_add_subdirectories(wine-tests)
        add_subdirectory(bench)
        add_subdirectory(examples/demo)
    endif()
endif()
