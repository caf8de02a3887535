cmake_minimum_required(VERSION 3.22)
project(checked C)

find_package(crtheap REQUIRED)
enable_testing()

# Any program can be checked as it is.
add_executable(greet greet.c)
crtheap_add_check(NAME tidy COMMAND greet world)
crtheap_add_check(NAME leaky COMMAND greet -x)

# Source written for Visual Studio's debug heap links ours.
add_executable(dump-leaks dump_leaks.c)
target_link_libraries(dump-leaks PRIVATE crtheap::debug)
crtheap_copy_binaries(dump-leaks)
