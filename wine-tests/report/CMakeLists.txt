crtheap_add_program(report_leaky SOURCES leaky.c)
crtheap_add_program(report_leaky_linked SOURCES leaky.c LINK crtheapd)
crtheap_add_program(report_leaky_no_lines SOURCES leaky.c)
crtheap_add_program(report_leaky_cxx SOURCES leaky.cpp)
crtheap_add_program(report_plugin DLL SOURCES plugin.c plugin.def)
crtheap_add_program(report_plugin_stripped DLL SOURCES plugin.c plugin.def)
foreach(target report_leaky report_leaky_cxx report_plugin)
    target_compile_options(${target} PRIVATE -gdwarf-5 -fno-omit-frame-pointer)
endforeach()
target_compile_options(report_leaky_no_lines PRIVATE -g0)
target_link_options(report_plugin_stripped PRIVATE -s)

crtheap_add_msvc_imports(report_ucrtbase ucrtbase.dll ucrtbase.def)
crtheap_add_msvc_program(report_leaky_msvc SOURCES leaky_msvc.cpp LINK report_ucrtbase)

crtheap_add_test(test_report_symbols SOURCES test_report_symbols.c
    LINK crtheap_command_fixtures crtheap_pe crtheap_base ntdll
    DEPENDS crtheap_cli crtheapd report_leaky report_leaky_no_lines report_leaky_cxx report_leaky_msvc report_plugin
    report_plugin_stripped)
crtheap_add_test(test_report_command SOURCES test_report_command.c
    DEPENDS crtheap_cli crtheapd report_leaky report_leaky_linked)
