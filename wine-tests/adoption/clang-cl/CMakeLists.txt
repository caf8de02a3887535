cmake_minimum_required(VERSION 3.22)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(clang_cl CXX)

find_package(crtheap REQUIRED)

# There is no SDK, and so no runtime to link.
set(CMAKE_CXX_STANDARD_LIBRARIES "")
add_link_options(/nodefaultlib /manifest:no /entry:main /subsystem:console)

add_executable(owns owns.cpp)
target_link_libraries(owns PRIVATE crtheap::crtheap)
crtheap_copy_binaries(owns)

add_executable(redirected owns.cpp)
target_link_libraries(redirected PRIVATE crtheap::redirect crtheap::crtheap)
