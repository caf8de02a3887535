cmake_minimum_required(VERSION 3.22)
project(side_by_side C CXX)

find_package(crtheap REQUIRED)

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE crtheap::crtheap)
crtheap_copy_binaries(hello)

add_executable(hello-cxx hello.cpp)
target_link_libraries(hello-cxx PRIVATE crtheap::crtheap)
if(MINGW)
    target_link_libraries(hello-cxx PRIVATE crtheap::operators -static-libstdc++ -static-libgcc)
endif()
