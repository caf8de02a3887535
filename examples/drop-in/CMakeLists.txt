cmake_minimum_required(VERSION 3.22)
project(drop_in C)

add_executable(trees trees.c)

# The same source, which puts its whole process on crtheap as it starts.
find_package(crtheap REQUIRED)
add_executable(trees-redirected trees.c)
target_link_libraries(trees-redirected PRIVATE crtheap::redirect)
crtheap_copy_binaries(trees-redirected)
