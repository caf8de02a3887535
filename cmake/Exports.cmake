# Turns the lists in def/ into a DLL's export table and its import libraries.

include("${CMAKE_CURRENT_LIST_DIR}/FindLlvmTool.cmake")
crtheap_find_llvm_tool(CRTHEAP_LLVM_DLLTOOL llvm-dlltool)
set(CRTHEAP_DLLTOOL_MACHINE i386)
if(CRTHEAP_ARCH STREQUAL x64)
    set(CRTHEAP_DLLTOOL_MACHINE i386:x86-64)
endif()

# Sets <variable> to the entries of the export lists, spelled for this architecture.
function(crtheap_read_exports variable)
    set(entries "")
    foreach(list IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH list NORMALIZE)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list}")
        file(STRINGS "${list}" lines REGEX "^[^#]")
        list(APPEND entries ${lines})
    endforeach()
    if(CRTHEAP_ARCH STREQUAL x64)
        list(TRANSFORM entries REPLACE " +\\| +[^ ]+" "")
    else()
        list(TRANSFORM entries REPLACE "[^ ]+ +\\| +" "")
    endif()
    list(FILTER entries EXCLUDE REGEX "^-( |$)")
    set(${variable} "${entries}" PARENT_SCOPE)
endfunction()

function(crtheap_write_def path dll)
    list(JOIN ARGN "\n" body)
    file(CONFIGURE OUTPUT "${path}" CONTENT "LIBRARY @dll@\nEXPORTS\n@body@\n" @ONLY)
endfunction()

# Sets <variable> to the command that makes an import library. Only LLVM's is marked safe for x86 /SAFESEH.
function(crtheap_dlltool_command variable def library)
    set(dlltool "${CMAKE_DLLTOOL}")
    if(CRTHEAP_LLVM_DLLTOOL)
        set(dlltool "${CRTHEAP_LLVM_DLLTOOL}")
    endif()
    set(${variable} "${dlltool}" -m ${CRTHEAP_DLLTOOL_MACHINE} ${ARGN} -d "${def}" -l "${library}" PARENT_SCOPE)
endfunction()

# crtheap_export(<target> <export list>...)
#
# Gives a DLL its exports, and leaves lib/<target>.lib for MSVC-style linkers. On x86 both linkers misspell
# decorated names in their own import libraries, so dlltool makes it.
function(crtheap_export target)
    crtheap_read_exports(entries ${ARGN})
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}")
    crtheap_write_def("${stem}.def" ${target}.dll ${entries})
    target_sources(${target} PRIVATE "${stem}.def")

    list(TRANSFORM entries REPLACE " *= *[^ ]+" "")
    crtheap_write_def("${stem}-imports.def" ${target}.dll ${entries})
    set(library "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/${target}.lib")
    crtheap_dlltool_command(make_library "${stem}-imports.def" "${library}")
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND ${make_library}
        BYPRODUCTS "${library}" VERBATIM)
endfunction()
