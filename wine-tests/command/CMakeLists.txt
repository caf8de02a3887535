crtheap_add_program(command_early DLL RUNTIME ucrt SOURCES early.c)
crtheap_add_program(command_subject RUNTIME msvcrt SOURCES subject.c LINK -municode)
crtheap_add_program(command_importer RUNTIME ucrt SOURCES subject.c LINK command_early -municode)
target_compile_definitions(command_importer PRIVATE HAS_EARLY_DLL)

crtheap_add_msvc_imports(command_kernel32 kernel32.dll kernel32.def)
crtheap_add_msvc_imports(command_ucrtbase ucrtbase.dll ucrtbase.def)
crtheap_add_msvc_program(command_static SOURCES imports_only.c LINK command_kernel32 OPTIONS -DSTATIC_RUNTIME=NULL)
crtheap_add_msvc_program(command_own_heap SOURCES imports_only.c LINK command_kernel32
    OPTIONS "-DSTATIC_RUNTIME=HeapCreate(0,0,0)")
crtheap_add_msvc_program(command_linked_first SOURCES imports_only.c LINK crtheap command_ucrtbase)
crtheap_add_msvc_program(command_linked_last SOURCES imports_only.c LINK command_ucrtbase crtheap)

crtheap_add_library(command_fixtures fixtures.c)
target_link_libraries(crtheap_command_fixtures PUBLIC test_support)
add_dependencies(crtheap_command_fixtures crtheap_cli command_subject command_importer)
set(libraries crtheap_command_fixtures crtheap_pe crtheap_base ntdll)

crtheap_add_test(test_command_run SOURCES test_command_run.c LINK ${libraries})
crtheap_add_test(test_command_patch SOURCES test_command_patch.c LINK ${libraries} imagehlp ALSO_MICROSOFT)
crtheap_add_test(test_command_bad_input SOURCES test_command_bad_input.c LINK ${libraries})
crtheap_add_test(test_command_inspect SOURCES test_command_inspect.c LINK ${libraries} ALSO_MICROSOFT
    DEPENDS command_static command_own_heap command_linked_first command_linked_last)
crtheap_add_test(test_command_help SOURCES test_command_help.c LINK ${libraries} crtheap_options crtheap_os)
target_compile_definitions(test_command_help PRIVATE EXPECTED_VERSION="${PROJECT_VERSION}")
