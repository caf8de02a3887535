crtheap_add_layer(watch BOTH imports.c watch.c)
crtheap_add_layer(redirect EACH children.c fast_layer.c guard_layer.c lookup.c redirect.c replacements.c runtime.c
    runtime_layer.c status.c survey.c system.c tolerant.c)
crtheap_add_layer(libstdcxx EACH libstdcxx.c)
crtheap_add_layer(attribution DEBUG attribution.c)

# crtheap_autostart: what a program links in order to be redirected as it starts. Its import library holds only
# the functions of crtheap.h, so that malloc and the new handler stay one with the runtime's.
add_library(crtheap_autostart_object OBJECT EXCLUDE_FROM_ALL autostart.c)
target_compile_options(crtheap_autostart_object PRIVATE ${CRTHEAP_WARNINGS} -g0)

file(GLOB export_lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/def/common/*.def")
crtheap_read_exports(own_functions ${export_lists})
list(FILTER own_functions INCLUDE REGEX "^crtheap_")
set(def "${CMAKE_CURRENT_BINARY_DIR}/crtheap-redirect.def")
crtheap_write_def("${def}" crtheap.dll ${own_functions})

set(stem "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/crtheap-redirect")
crtheap_dlltool_command(make_library "${def}" "${stem}.lib")
add_custom_command(OUTPUT "${stem}.obj" "${stem}.lib"
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:crtheap_autostart_object> "${stem}.obj"
    COMMAND ${make_library}
    DEPENDS crtheap_autostart_object $<TARGET_OBJECTS:crtheap_autostart_object> "${def}" VERBATIM)
add_custom_target(crtheap_autostart_files ALL DEPENDS "${stem}.obj" "${stem}.lib")

add_library(crtheap_autostart INTERFACE)
target_link_libraries(crtheap_autostart INTERFACE "${stem}.obj" "${stem}.lib")
target_include_directories(crtheap_autostart INTERFACE "${PROJECT_SOURCE_DIR}/include")
add_dependencies(crtheap_autostart crtheap_autostart_files crtheap)
