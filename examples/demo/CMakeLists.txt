# The programs that `build.sh demo` shows. The example projects are built on their own by wine-tests/adoption.
include("${PROJECT_SOURCE_DIR}/wine-tests/msvc/client.cmake")

crtheap_add_msvc_client(demo-cxx SOURCES msvc_abi.cpp LINK crtheap)
crtheap_add_program(demo-trees RUNTIME ucrt SOURCES ../drop-in/trees.c)
crtheap_add_program(demo-greet RUNTIME ucrt SOURCES ../checked/greet.c)
target_compile_options(demo-greet PRIVATE -O0)

add_custom_target(demo_programs)
add_dependencies(demo_programs demo-cxx demo-trees demo-greet bench crtheap_cli)

# Never built: this gives clang-tidy the flags for the other examples.
add_library(other_examples OBJECT EXCLUDE_FROM_ALL ../side-by-side/hello.c ../side-by-side/hello.cpp ../checked/dump_leaks.c)
