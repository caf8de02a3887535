crtheap_add_executable(crtheap_cli
    check.c
    check_output.c
    cover.c
    findings_folder.c
    help.c
    image_file.c
    inject.c
    inspect.c
    launch.c
    main.c
    memory.c
    module_graph.c
    new_file.c
    output.c
    patch.c
    paths.c
    run.c
    whole_file.c
    words.c)
set_target_properties(crtheap_cli PROPERTIES OUTPUT_NAME crtheap)
target_compile_definitions(crtheap_cli PRIVATE CRTHEAP_COMMAND_VERSION="${PROJECT_VERSION}")
target_link_libraries(crtheap_cli PRIVATE crtheap_base crtheap_os crtheap_pe crtheap_pe_patch crtheap_runtime_names
    crtheap_options crtheap_symbols ntdll)
add_library(crtheap_manifest OBJECT EXCLUDE_FROM_ALL manifest.rc)
set_target_properties(crtheap_manifest PROPERTIES COMPILE_OPTIONS "" INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(manifest.rc PROPERTIES OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/crtheap.manifest")
target_link_libraries(crtheap_cli PRIVATE crtheap_manifest)
crtheap_ship(crtheap_cli bin "crtheap: run, check, patch and inspect Windows programs")
