# Windows programs and DLLs for the tests and benchmarks: MinGW ones on a chosen C runtime, and MSVC-ABI ones.

# Makes runtime_<name>, which puts whatever links it on one C runtime.
function(crtheap_add_runtime name library definition)
    add_library(runtime_${name} INTERFACE)
    target_compile_definitions(runtime_${name} INTERFACE ${definition})
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        # A bare -l would import the default runtime as well.
        execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpspecs OUTPUT_VARIABLE specs COMMAND_ERROR_IS_FATAL ANY)
        string(REGEX MATCH "\\*libgcc:\n[^\n]*\n" specs "${specs}")
        string(REGEX REPLACE "-l(msvcrt|ucrt)" -l${library} specs "${specs}")
        file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${name}.specs" CONTENT "@specs@\n" @ONLY)
        target_link_options(runtime_${name} INTERFACE "-specs=${PROJECT_BINARY_DIR}/${name}.specs")
    else()
        # Last among the libraries, where the default would stand, so that crtheap's import library wins.
        set_property(GLOBAL PROPERTY CRTHEAP_LIBRARY_OF_${name} ${library})
    endif()
endfunction()

crtheap_add_runtime(msvcrt msvcrt-os __MSVCRT_VERSION__=0x700)
crtheap_add_runtime(ucrt ucrt _UCRT)
crtheap_add_runtime(ucrtbase ucrtbase _UCRT)

# crtheap_add_program(<target> [DLL] [RUNTIME msvcrt|ucrt|ucrtbase] SOURCES <source>... [LINK <library>...])
function(crtheap_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg DLL RUNTIME "SOURCES;LINK")
    if(arg_DLL)
        add_library(${target} SHARED ${arg_SOURCES})
        set_target_properties(${target} PROPERTIES PREFIX "")
        target_compile_options(${target} PRIVATE ${CRTHEAP_WARNINGS})
        target_link_options(${target} PRIVATE -static)
    else()
        crtheap_add_executable(${target} ${arg_SOURCES})
    endif()
    # The compiler would otherwise fold away the very allocations under test.
    target_compile_options(${target} PRIVATE -fno-builtin)
    target_link_libraries(${target} PRIVATE ${arg_LINK})
    if(arg_RUNTIME)
        get_property(library GLOBAL PROPERTY CRTHEAP_LIBRARY_OF_${arg_RUNTIME})
        target_link_libraries(${target} PRIVATE runtime_${arg_RUNTIME} ${library})
    endif()
endfunction()

crtheap_find_llvm_tool(CRTHEAP_CLANG clang REQUIRED)
crtheap_find_llvm_tool(CRTHEAP_LLD_LINK lld-link REQUIRED)
if(CRTHEAP_ARCH STREQUAL x64)
    set(CRTHEAP_MSVC_TRIPLE x86_64-pc-windows-msvc)
else()
    set(CRTHEAP_MSVC_TRIPLE i686-pc-windows-msvc)
endif()

# crtheap_add_msvc_imports(<target> <dll> <export list>...)
#
# An import library for a DLL that is not ours. A stdcall function is listed as "ExitProcess | ExitProcess@4".
function(crtheap_add_msvc_imports target dll)
    crtheap_read_exports(entries ${ARGN})
    set(def "${CMAKE_CURRENT_BINARY_DIR}/${target}.def")
    set(library "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/${target}.lib")
    crtheap_write_def("${def}" ${dll} ${entries})
    crtheap_dlltool_command(make_library "${def}" "${library}" -k)
    add_custom_command(OUTPUT "${library}" COMMAND ${make_library} DEPENDS "${def}" VERBATIM)
    add_custom_target(${target} DEPENDS "${library}")
endfunction()

# Adds the command that compiles <source> for the MSVC ABI to <object>.
function(crtheap_compile_msvc source object)
    set(standard -std=c++20)
    if(source MATCHES "\\.c$")
        set(standard -std=c11)
    endif()
    set(flags --target=${CRTHEAP_MSVC_TRIPLE} ${standard} -O1 -g -gcodeview -nostdlibinc -fno-builtin
        -fno-stack-protector -Wall -Wextra -Wconversion -Wshadow -Werror "-I${PROJECT_SOURCE_DIR}/include"
        "-I${PROJECT_SOURCE_DIR}/wine-tests" ${ARGN})
    add_custom_command(OUTPUT "${object}"
        COMMAND "${CRTHEAP_CLANG}" ${flags} -MD -MF "${object}.d" -c "${source}" -o "${object}"
        DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM)
    crtheap_list_for_lint("${source}" "${CRTHEAP_CLANG}" ${flags})
endfunction()

# CMake's compilation database leaves custom commands out, so clang-tidy reads theirs from msvc/.
function(crtheap_list_for_lint source)
    list(JOIN ARGN "\", \"" command)
    set_property(GLOBAL APPEND PROPERTY CRTHEAP_LINT_ENTRIES "{\"directory\": \"${PROJECT_BINARY_DIR}\", \
\"file\": \"${source}\", \"arguments\": [\"${command}\", \"-c\", \"${source}\"]}")
endfunction()

function(crtheap_write_lint_database)
    get_property(entries GLOBAL PROPERTY CRTHEAP_LINT_ENTRIES)
    list(JOIN entries ",\n" entries)
    file(WRITE "${PROJECT_BINARY_DIR}/msvc/compile_commands.json" "[\n${entries}\n]\n")
endfunction()
cmake_language(DEFER CALL crtheap_write_lint_database)

# crtheap_add_msvc_program(<target> [DLL] [ENTRY <function>] SOURCES <source>... [LINK <target>...]
#                          [OPTIONS <clang option>...] [LINK_OPTIONS <lld-link option>...])
#
# bin/<target>.exe or .dll with its PDB, built with no SDK. LINK takes, in order, crtheap, crtheapd, import
# libraries and other MSVC-ABI DLLs.
function(crtheap_add_msvc_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg DLL ENTRY "SOURCES;LINK;OPTIONS;LINK_OPTIONS")
    set(objects "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}-${name}.obj")
        crtheap_compile_msvc("${source}" "${object}" ${arg_OPTIONS})
        list(APPEND objects "${object}")
    endforeach()

    list(TRANSFORM arg_LINK REPLACE ".+" "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/\\0.lib" OUTPUT_VARIABLE libraries)
    if(arg_DLL)
        set(image "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${target}.dll")
        set(import_library "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/${target}.lib")
        set(kind /dll "/implib:${import_library}")
        set(entry /noentry)
    else()
        set(image "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${target}.exe")
        set(kind /subsystem:console)
        set(entry /entry:start)
    endif()
    if(arg_ENTRY)
        set(entry /entry:${arg_ENTRY})
    endif()
    add_custom_command(OUTPUT "${image}" BYPRODUCTS ${import_library}
        COMMAND "${CRTHEAP_LLD_LINK}" /nodefaultlib /debug ${kind} ${entry} "/out:${image}" ${arg_LINK_OPTIONS}
            ${objects} ${libraries}
        DEPENDS ${objects} ${libraries} VERBATIM)
    add_custom_target(${target} ALL DEPENDS "${image}")
    if(arg_LINK)
        add_dependencies(${target} ${arg_LINK})
    endif()
endfunction()
