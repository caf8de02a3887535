crtheap_add_layer(entry EACH entry.c)
crtheap_add_layer(debug_runtime DEBUG debug_runtime.c)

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
    crtheap_ship(${target} bin "${description}")
endfunction()

add_heap_dll(crtheap "crtheap release heap" RELEASE common)
add_heap_dll(crtheapd "crtheap debug heap" DEBUG common debug)

add_subdirectory(stand_ins)
