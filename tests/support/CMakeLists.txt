if(NOT WIN32)
    find_library(CRTHEAP_CMOCKA cmocka REQUIRED)
    add_library(test_support INTERFACE)
    target_link_libraries(test_support INTERFACE "${CRTHEAP_CMOCKA}")
    return()
endif()

# CMocka 2 no longer builds from the one file.
crtheap_fetch_source(cmocka cmocka DEBIAN cmocka_1.*.orig.tar.?z URL https://cmocka.org/files/1.1/cmocka-1.1.5.tar.xz
    SHA256 f0ccd8242d55e2fd74b16ba518359151f6f8383ff8aef4976e48393f77bba8b6 PATTERNS */src/* */include/*)
set(sources files.c memory.c process.c runtime.c)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${CRTHEAP_WARNINGS}")
set_source_files_properties("${cmocka}/src/cmocka.c" PROPERTIES COMPILE_OPTIONS "-w;-O0"
    COMPILE_DEFINITIONS "HAVE_MALLOC_H;HAVE_INTTYPES_H;HAVE_SIGNAL_H;HAVE_STRINGS_H")

# CMocka and these helpers, compiled for the toolchain's default C runtime or for the one given.
function(add_test_support target)
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${sources} "${cmocka}/src/cmocka.c")
    target_include_directories(${target} SYSTEM PUBLIC "${cmocka}/include")
    target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

add_test_support(test_support)
foreach(runtime msvcrt ucrt ucrtbase)
    add_test_support(test_support_${runtime} runtime_${runtime})
endforeach()

crtheap_add_test(test_support_library RUNTIME ucrt ALSO_MICROSOFT SOURCES test_support_library.c)
