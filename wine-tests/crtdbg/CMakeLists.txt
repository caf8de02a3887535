include(../msvc/client.cmake)

# The one program without _DEBUG.
crtheap_add_program(crtdbg_c_release SOURCES c_program.c)
target_compile_options(crtdbg_c_release PRIVATE -w)

# crtheapd is named beside this, not through it, to come before the runtime on the link line.
add_library(with_debug INTERFACE)
target_compile_definitions(with_debug INTERFACE _DEBUG)

crtheap_add_program(crtdbg_plugin DLL SOURCES plugin.c LINK crtheapd with_debug)
crtheap_add_test(test_crtdbg SOURCES test_crtdbg.c blocks.c damage.c library.c reports.c state.c threads.c
    RUNTIME ucrt LINK crtheapd with_debug ALSO_MICROSOFT DEPENDS crtdbg_plugin)

crtheap_add_program(crtdbg_c RUNTIME msvcrt SOURCES c_program.c LINK crtheapd with_debug)
crtheap_add_program(crtdbg_c_ucrt RUNTIME ucrt SOURCES c_program.c LINK crtheapd with_debug)
crtheap_add_program(crtdbg_cxx SOURCES cxx_program.cpp "${PROJECT_SOURCE_DIR}/include/crtheap/operators.cpp"
    LINK crtheapd with_debug)
target_compile_options(crtdbg_cxx PRIVATE -fsized-deallocation)
crtheap_add_test(test_crtdbg_programs SOURCES test_programs.c
    DEPENDS crtdbg_c crtdbg_c_ucrt crtdbg_c_release crtdbg_cxx)

crtheap_add_msvc_client(crtdbg_msvc SOURCES msvc_program.cpp LINK crtheapd OPTIONS -D_DEBUG)
crtheap_add_msvc_imports(mdd_ucrtbased ucrtbased.dll ../msvc/ucrtbase.def mdd_ucrtbase.def)
crtheap_add_msvc_imports(mdd_vcruntime vcruntime140d.dll ../msvc/vcruntime140.def mdd_vcruntime.def)
crtheap_add_msvc_program(crtdbg_mdd SOURCES mdd_program.cpp ../msvc/client.cpp
    LINK mdd_ucrtbased mdd_vcruntime client_kernel32 OPTIONS -D_DEBUG)
crtheap_add_test(test_crtdbg_msvc SOURCES test_msvc_programs.c LINK crtheap_pe crtheap_base ntdll
    ALSO_MICROSOFT DEPENDS crtdbg_msvc crtdbg_mdd stand_ins)
