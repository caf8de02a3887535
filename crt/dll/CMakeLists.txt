crtheap_add_layer(entry EACH entry.c)
crtheap_add_layer(debug_runtime DEBUG debug_runtime.c)

add_library(crtheap_import_thunks OBJECT EXCLUDE_FROM_ALL import_thunks.c)
target_compile_options(crtheap_import_thunks PRIVATE -g0)

# Makes lib<target>.dll.a anew around import_thunks.c. DATA keeps dlltool from making those thunks too.
function(make_mingw_import_library target)
    crtheap_read_exports(entries ${ARGN})
    list(TRANSFORM entries REPLACE " *= *[^ ]+" "")
    list(TRANSFORM entries APPEND " DATA" REGEX "^(malloc|calloc|realloc|free)$")
    set(def "${CMAKE_CURRENT_BINARY_DIR}/${target}-mingw.def")
    crtheap_write_def("${def}" ${target}.dll ${entries})
    add_dependencies(${target} crtheap_import_thunks)
    # The toolchain's own dlltool, because GNU ar cannot edit what LLVM's writes.
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND "${CMAKE_DLLTOOL}" -m ${CRTHEAP_DLLTOOL_MACHINE} -d "${def}" -l $<TARGET_LINKER_FILE_NAME:${target}>
        COMMAND "${CMAKE_AR}" rs $<TARGET_LINKER_FILE_NAME:${target}> $<TARGET_OBJECTS:crtheap_import_thunks>
        WORKING_DIRECTORY "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}" VERBATIM)
endfunction()

# Links one of the two heap DLLs from the layers of <scope> and the export lists in the given folders of def/.
function(add_heap_dll target description scope)
    get_property(shared_layers GLOBAL PROPERTY CRTHEAP_BOTH_LAYERS)
    get_property(own_layers GLOBAL PROPERTY CRTHEAP_${scope}_LAYERS)
    add_library(${target} SHARED)
    target_link_libraries(${target} PRIVATE ${shared_layers} ${own_layers})
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    crtheap_link_freestanding(${target} dll_entry)

    list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/def/\\0/*.def" OUTPUT_VARIABLE patterns)
    file(GLOB export_lists CONFIGURE_DEPENDS ${patterns})
    crtheap_export(${target} ${export_lists})
    make_mingw_import_library(${target} ${export_lists})
    crtheap_ship(${target} bin "${description}")
endfunction()

add_heap_dll(crtheap "crtheap release heap" RELEASE common)
add_heap_dll(crtheapd "crtheap debug heap" DEBUG common debug)

add_subdirectory(stand_ins)
