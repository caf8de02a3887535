cmake_minimum_required(VERSION 3.22)
project(side_by_side C)

find_package(crtheap REQUIRED)

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE crtheap::crtheap)
crtheap_copy_binaries(hello)
