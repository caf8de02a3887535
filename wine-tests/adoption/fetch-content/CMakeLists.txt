cmake_minimum_required(VERSION 3.22)
project(fetch_content C)
enable_testing()

include(FetchContent)
FetchContent_Declare(crtheap GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
FetchContent_MakeAvailable(crtheap)

set(examples "${crtheap_SOURCE_DIR}/examples")
function(add_example target source library)
    add_executable(${target} "${examples}/${source}")
    target_link_libraries(${target} PRIVATE ${library})
    crtheap_copy_binaries(${target})
endfunction()

add_example(hello side-by-side/hello.c crtheap::crtheap)
add_example(dump-leaks checked/dump_leaks.c crtheap::debug)
add_example(trees drop-in/trees.c crtheap::redirect)

add_executable(greet "${examples}/checked/greet.c")
crtheap_add_check(NAME leaky COMMAND greet -x)
