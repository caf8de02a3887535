# How the project's own code is compiled, and the functions with which each folder declares its targets.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

if(CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(CRTHEAP_ARCH x64)
else()
    set(CRTHEAP_ARCH x86)
endif()

include_directories("${PROJECT_SOURCE_DIR}/crt" "${PROJECT_SOURCE_DIR}/include")
add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")

if(CRTHEAP_DEVELOPER)
    set(CRTHEAP_WARNINGS -Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wundef -Wvla -Wwrite-strings
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>" -Werror)
endif()

if(WIN32)
    # Wine's dbghelp reads DWARF 4, and nothing of DWARF 5.
    add_compile_options(-gdwarf-4)
    # Without OLE, sockets and every vector intrinsic (these are gcc's and clang's include guards), <windows.h>
    # compiles several times as fast.
    add_compile_definitions(WIN32_LEAN_AND_MEAN _X86INTRIN_H_INCLUDED __X86INTRIN_H)
    add_link_options(LINKER:--dynamicbase,--nxcompat,--no-insert-timestamp)
    if(CRTHEAP_ARCH STREQUAL x64)
        add_link_options(LINKER:--high-entropy-va)
    else()
        add_compile_options(-msse2 -mfpmath=sse)
    endif()
else()
    add_compile_definitions(_GNU_SOURCE)
    add_compile_options(-pthread)
    add_link_options(-pthread)
endif()

# Compiles a target for a DLL that has no C runtime.
function(crtheap_compile_freestanding target)
    target_compile_options(${target} PRIVATE ${CRTHEAP_WARNINGS})
    if(NOT WIN32)
        return()
    endif()
    # No folder's name may reach the image. The last match wins, and the sources may lie inside the build folder.
    target_compile_options(${target} PRIVATE "-fdebug-prefix-map=${CMAKE_BINARY_DIR}=."
        "-fdebug-prefix-map=${PROJECT_SOURCE_DIR}/crt=crt" "-fdebug-prefix-map=${PROJECT_SOURCE_DIR}/include=include")
    # Exceptions pass through these frames, and clang's -ffreestanding would drop their unwind tables.
    target_compile_options(${target} PRIVATE -O2 -falign-functions=64 -ffreestanding -fno-stack-protector
        $<$<STREQUAL:${CRTHEAP_ARCH},x64>:-fasynchronous-unwind-tables>)
    # These DLLs import no variables, so x64 gcc need not reach each one through a pointer.
    if(CRTHEAP_ARCH STREQUAL x64 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(${target} PRIVATE -mcmodel=small)
    elseif(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 18)
        target_compile_options(${target} PRIVATE -fno-auto-import)
    endif()
    # MSVC aligns the x86 stack to 4 bytes, as clang assumes. Told so, gcc realigns only frames that hold vectors.
    if(CRTHEAP_ARCH STREQUAL x86 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(${target} PRIVATE -mpreferred-stack-boundary=2)
    endif()
endfunction()

# crtheap_add_layer(<name> <BOTH|RELEASE|DEBUG|EACH> <source>...)
#
# Makes the object library crtheap_<name> and puts it in both heap DLLs, or in one. EACH compiles the sources
# twice: crtheap_<name> for the release DLL, and crtheap_<name>_checked, with CRTHEAP_CHECKED, for the debug DLL.
function(crtheap_add_layer name scope)
    if(scope STREQUAL EACH)
        crtheap_add_layer(${name} RELEASE ${ARGN})
        crtheap_add_layer(${name}_checked DEBUG ${ARGN})
        return()
    endif()
    if(NOT scope MATCHES "^(BOTH|RELEASE|DEBUG)$")
        message(FATAL_ERROR "crtheap_add_layer(${name}): '${scope}' is not BOTH, RELEASE, DEBUG or EACH")
    endif()
    add_library(crtheap_${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
    crtheap_compile_freestanding(crtheap_${name})
    if(scope STREQUAL DEBUG)
        target_compile_definitions(crtheap_${name} PRIVATE CRTHEAP_CHECKED)
    endif()
    set_property(GLOBAL APPEND PROPERTY CRTHEAP_${scope}_LAYERS crtheap_${name})
endfunction()

# crtheap_add_library(<name> <source>...)
#
# Makes the static library crtheap_<name>, which may use the C runtime, for the command and the tests.
function(crtheap_add_library name)
    add_library(crtheap_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
    target_compile_options(crtheap_${name} PRIVATE ${CRTHEAP_WARNINGS})
endfunction()

# crtheap_add_executable(<target> <source>...)
function(crtheap_add_executable target)
    add_executable(${target} ${ARGN})
    target_compile_options(${target} PRIVATE ${CRTHEAP_WARNINGS})
    if(WIN32)
        target_link_options(${target} PRIVATE -static)
    endif()
endfunction()

# crtheap_link_freestanding(<target> [<entry point>])
#
# Links a DLL against nothing but kernel32, ntdll and the compiler's arithmetic and stack-probe routines.
function(crtheap_link_freestanding target)
    if(ARGC EQUAL 1)
        target_link_options(${target} PRIVATE LINKER:--entry=)
    elseif(CRTHEAP_ARCH STREQUAL x64)
        target_link_options(${target} PRIVATE LINKER:--entry=${ARGV1})
    else()
        target_link_options(${target} PRIVATE LINKER:--entry=_${ARGV1}@12)
    endif()
    execute_process(COMMAND ${CMAKE_C_COMPILER} ${CRTHEAP_TARGET_FLAG} -print-libgcc-file-name
        OUTPUT_VARIABLE compiler_support OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    # GNU ld would otherwise derive the image base from the output's path.
    target_link_options(${target} PRIVATE -nostdlib LINKER:--disable-auto-image-base)
    target_link_libraries(${target} PRIVATE kernel32 ntdll "${compiler_support}")
    set_target_properties(${target} PROPERTIES PREFIX "")
endfunction()

if(CMAKE_C_COMPILER_TARGET)
    set(CRTHEAP_TARGET_FLAG --target=${CMAKE_C_COMPILER_TARGET})
endif()

# Adds every subfolder of <folder> that has a CMakeLists.txt.
function(crtheap_add_subdirectories folder)
    file(GLOB lists CONFIGURE_DEPENDS "${folder}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH subfolder)
        add_subdirectory("${subfolder}")
    endforeach()
endfunction()
