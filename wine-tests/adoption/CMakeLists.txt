# Each way of getting crtheap, tried from an empty folder with the zip that CPack makes. The pages' commands are
# written for a Linux shell and gcc.
if(CMAKE_HOST_WIN32 OR NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    return()
endif()

set(package "${CMAKE_CURRENT_BINARY_DIR}/crtheap-${PROJECT_VERSION}-${CRTHEAP_ARCH}.zip")
add_test(NAME adoption_package COMMAND ${CMAKE_CPACK_COMMAND} --config "${PROJECT_BINARY_DIR}/CPackConfig.cmake"
    -B "${CMAKE_CURRENT_BINARY_DIR}")
set_tests_properties(adoption_package PROPERTIES FIXTURES_SETUP package)

cmake_path(GET CRTHEAP_CLANG FILENAME clang)
string(REPLACE clang "" llvm_suffix ${clang})

# Runs the commands of <page> beside copies of the files that match the patterns, with the package in <folder>.
function(add_page_test name page folder)
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    add_test(NAME adoption_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/follow-page.sh"
        "${PROJECT_SOURCE_DIR}/${page}" "${package}" "${folder}" ${files})
    set_tests_properties(adoption_${name} PROPERTIES FIXTURES_REQUIRED "package;wine" TIMEOUT 300
        ENVIRONMENT LLVM_SUFFIX=${llvm_suffix})
endfunction()

foreach(example side-by-side drop-in checked)
    add_page_test(${example} examples/${example}/README.md "Program Files é" examples/${example}/*)
endforeach()
add_page_test(linking docs/linking.md unpacked examples/side-by-side/hello.*)
if(CRTHEAP_ARCH STREQUAL x64)
    foreach(page README docs/command docs/crtdbg docs/exports docs/finding-leaks)
        cmake_path(GET page FILENAME name)
        add_page_test(${name} ${page}.md unpacked wine-tests/adoption/manual/*)
    endforeach()
endif()
foreach(route clang-cl fetch-content headers)
    add_page_test(${route} wine-tests/adoption/${route}/README.md unpacked wine-tests/adoption/${route}/*)
endforeach()

# Never built: this gives clang-tidy the flags for the routes' sources.
add_library(adoption_sources OBJECT EXCLUDE_FROM_ALL clang-cl/owns.cpp headers/headers.c)
