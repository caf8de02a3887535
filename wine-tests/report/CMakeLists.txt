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

function(add_foreign_program name compile_option link_option)
    set(cpu $<IF:$<STREQUAL:${CRTHEAP_ARCH},x64>,i686,x86_64>)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/foreign.c")
    set(image "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}.exe")
    add_custom_command(OUTPUT "${image}" DEPENDS "${source}" VERBATIM
        COMMAND "${CRTHEAP_CLANG}" --target=${cpu}-pc-windows-msvc -g ${compile_option} -c "${source}" -o ${name}.obj
        COMMAND "${CRTHEAP_LLD_LINK}" /nodefaultlib /entry:start /subsystem:console /ignore:longsections ${link_option}
            "/out:${image}" ${name}.obj)
    add_custom_target(${name} DEPENDS "${image}")
endfunction()
add_foreign_program(report_foreign_dwarf -gdwarf-5 /debug:dwarf)
add_foreign_program(report_foreign_pdb -gcodeview /debug)

crtheap_add_test(test_report_symbols SOURCES test_report_symbols.c LINK crtheap_report_samples crtheap_pe crtheap_base ntdll
    DEPENDS crtheap_cli crtheapd report_leaky report_leaky_no_lines report_leaky_cxx report_leaky_msvc report_plugin
    report_plugin_stripped report_foreign_dwarf report_foreign_pdb)
crtheap_add_test(test_report_command SOURCES test_report_command.c
    DEPENDS crtheap_cli crtheapd report_leaky report_leaky_linked)
