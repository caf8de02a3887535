# bin/debug-runtime: DLLs with the names of Microsoft's debug runtime, which forward the heap to crtheapd.dll and
# everything else to the release runtime.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/debug-runtime")
set(lists "${PROJECT_SOURCE_DIR}/def")

# Sets <variable> to the names that the toolchain's import library lib<name>.a offers. Some are MinGW's own
# aliases; a forwarder to nothing is harmless, since nothing imports it.
function(read_import_library variable name)
    execute_process(COMMAND ${CMAKE_C_COMPILER} ${CRTHEAP_TARGET_FLAG} -print-file-name=lib${name}.a
        OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${CMAKE_NM} --extern-only --defined-only "${library}"
        OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
    set(prefix " __imp_")
    if(CRTHEAP_ARCH STREQUAL x86)
        string(APPEND prefix _)
    endif()
    string(REGEX MATCHALL "${prefix}[A-Za-z0-9_]+" names "${symbols}")
    list(TRANSFORM names REPLACE "^${prefix}" "")
    set(${variable} ${names} PARENT_SCOPE)
endfunction()

# Sets <variable> to the exported names in the lists, without what they are aliases of.
function(read_names variable)
    crtheap_read_exports(names ${ARGN})
    list(TRANSFORM names REPLACE " .*" "")
    list(FILTER names EXCLUDE REGEX "^-$")
    set(${variable} ${names} PARENT_SCOPE)
endfunction()

# Appends to <variable> an entry that forwards each name to <dll>.
function(append_forwarders variable dll)
    list(REMOVE_DUPLICATES ARGN)
    list(SORT ARGN)
    list(TRANSFORM ARGN REPLACE ".+" "\"\\0\" = \"${dll}.\\0\"")
    set(${variable} ${${variable}} ${ARGN} PARENT_SCOPE)
endfunction()

# On x86, lld puts an underscore before the DLL name of a forwarder in a .def file, but not of one in an option.
function(move_forwarders_to_options target variable)
    set(forwarders ${${variable}})
    list(FILTER forwarders INCLUDE REGEX "\\.")
    list(TRANSFORM forwarders REPLACE "[\" ]" "")
    list(JOIN forwarders "\n-export:" options)
    set(response_file "${CMAKE_CURRENT_BINARY_DIR}/${target}-forwarders.rsp")
    file(CONFIGURE OUTPUT "${response_file}" CONTENT "-export:@options@\n" @ONLY)
    target_link_options(${target} PRIVATE "LINKER:-Xlink=@${response_file}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${response_file}")
    list(FILTER ${variable} EXCLUDE REGEX "\\.")
    set(${variable} ${${variable}} PARENT_SCOPE)
endfunction()

function(add_stand_in target)
    add_library(${target} SHARED)
    set(entries ${ARGN})
    if(CRTHEAP_ARCH STREQUAL x86 AND CMAKE_C_COMPILER_ID STREQUAL Clang)
        move_forwarders_to_options(${target} entries)
    endif()
    set(export_list "${CMAKE_CURRENT_BINARY_DIR}/${target}-exports.def")
    list(JOIN entries "\n" entries)
    file(CONFIGURE OUTPUT "${export_list}" CONTENT "@entries@\n" @ONLY)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
    crtheap_compile_freestanding(${target})
    crtheap_link_freestanding(${target})
    crtheap_export(${target} "${export_list}")
    crtheap_ship(${target} bin/debug-runtime "crtheap stand-in for ${target}.dll")
endfunction()

function(add_universal_stand_in)
    read_import_library(released ucrtbase)
    read_names(omitted "${lists}/stand-ins/ucrtbase.def")
    list(APPEND released ${omitted})
    read_names(heap_names "${lists}/common/heap.def")
    read_names(checked "${lists}/debug/ucrtbased.def")
    read_names(own "${lists}/stand-ins/strings.def")
    crtheap_read_exports(entries "${lists}/stand-ins/strings.def")

    foreach(name IN LISTS heap_names)
        if(name IN_LIST released)
            list(APPEND checked ${name})
        endif()
        if(_o_${name} IN_LIST released)
            list(APPEND entries "_o_${name} = crtheapd.${name}")
            list(REMOVE_ITEM released _o_${name})
        endif()
    endforeach()
    list(REMOVE_ITEM released ${checked} ${own})
    append_forwarders(entries crtheapd ${checked})
    append_forwarders(entries ucrtbase ${released})

    add_stand_in(ucrtbased ${entries})
    target_sources(ucrtbased PRIVATE strings.c)
    target_compile_definitions(ucrtbased PRIVATE _DEBUG)
    target_link_libraries(ucrtbased PRIVATE crtheapd)
endfunction()

function(add_forwarding_stand_in release_dll)
    append_forwarders(entries ${release_dll} ${ARGN})
    add_stand_in(${release_dll}d ${entries})
endfunction()

add_universal_stand_in()
read_import_library(names vcruntime140_app)
add_forwarding_stand_in(vcruntime140 ${names})
set(dlls ucrtbased vcruntime140d)
if(CRTHEAP_ARCH STREQUAL x64)
    read_names(names "${lists}/stand-ins/vcruntime140_1.def")
    add_forwarding_stand_in(vcruntime140_1 ${names})
    list(APPEND dlls vcruntime140_1d)
endif()

# With its own crtheapd.dll, the folder is all that a program needs.
add_custom_command(OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/crtheapd.dll"
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:crtheapd> "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/crtheapd.dll"
    DEPENDS crtheapd VERBATIM)
add_custom_target(stand_ins ALL DEPENDS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/crtheapd.dll")
add_dependencies(stand_ins ${dlls})
install(PROGRAMS "${PROJECT_BINARY_DIR}/stripped/crtheapd.dll" DESTINATION bin/debug-runtime)
