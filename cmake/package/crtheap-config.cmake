# find_package(crtheap), for MinGW and MSVC-style toolchains alike.

if(TARGET crtheap::crtheap)
    return()
endif()

function(crtheap_import_dll name dll import_library)
    add_library(crtheap::${name} SHARED IMPORTED)
    set_target_properties(crtheap::${name} PROPERTIES
        IMPORTED_LOCATION "${crtheap_ROOT_DIR}/bin/${dll}"
        IMPORTED_IMPLIB "${crtheap_ROOT_DIR}/lib/${import_library}"
        INTERFACE_INCLUDE_DIRECTORIES "${crtheap_ROOT_DIR}/include")
endfunction()

get_filename_component(crtheap_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(MINGW)
    crtheap_import_dll(crtheap crtheap.dll libcrtheap.dll.a)
    crtheap_import_dll(debug crtheapd.dll libcrtheapd.dll.a)
    # Turns <crtdbg.h> on. In Visual Studio it also chooses the runtime, so there it is the project's to define.
    set_property(TARGET crtheap::debug PROPERTY INTERFACE_COMPILE_DEFINITIONS _DEBUG)
else()
    crtheap_import_dll(crtheap crtheap.dll crtheap.lib)
    crtheap_import_dll(debug crtheapd.dll crtheapd.lib)
endif()

crtheap_import_dll(redirect crtheap.dll crtheap-redirect.lib)
set_property(TARGET crtheap::redirect PROPERTY INTERFACE_SOURCES "${crtheap_ROOT_DIR}/lib/crtheap-redirect.obj")

add_library(crtheap::operators INTERFACE IMPORTED)
set_property(TARGET crtheap::operators PROPERTY INTERFACE_SOURCES "${crtheap_ROOT_DIR}/include/crtheap/operators.cpp")

add_executable(crtheap::command IMPORTED)
set_property(TARGET crtheap::command PROPERTY IMPORTED_LOCATION "${crtheap_ROOT_DIR}/bin/crtheap.exe")

include("${CMAKE_CURRENT_LIST_DIR}/crtheap-functions.cmake")
