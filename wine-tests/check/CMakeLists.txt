# A program to be checked, with the debug information of a plain `gcc -g`.
function(add_subject target optimisation)
    crtheap_add_program(${target} ${ARGN})
    target_compile_options(${target} PRIVATE ${optimisation} -gdwarf-5 -fno-optimize-sibling-calls)
endfunction()

function(add_check_test target source)
    crtheap_add_test(${target} SOURCES ${source} expect.c DEPENDS crtheap_cli crtheapd ${ARGN})
endfunction()

add_subject(check_plugin -O1 DLL RUNTIME msvcrt SOURCES plugin.c)

# Each language is checked both with and without frame pointers.
function(check_on_runtime runtime c_optimisation cxx_optimisation)
    add_subject(check_planted_${runtime} ${c_optimisation} RUNTIME ${runtime} SOURCES planted.c)
    add_subject(check_clean_${runtime} -O2 RUNTIME ${runtime} SOURCES clean.c)
    add_subject(check_cxx_${runtime} ${cxx_optimisation} RUNTIME ${runtime} SOURCES planted.cpp)
    add_check_test(test_check_c_${runtime} test_check_c.c check_planted_${runtime} check_clean_${runtime} check_plugin
        ARGS ${runtime} ${ARGN})
    add_check_test(test_check_cxx_${runtime} test_check_cxx.c check_cxx_${runtime} ARGS check_cxx_${runtime}.exe ${ARGN})
endfunction()

check_on_runtime(msvcrt -O0 -O2)
check_on_runtime(ucrt -O2 -O0 ALSO_MICROSOFT)

add_subject(check_planted_linked -O1 SOURCES planted.c LINK crtheapd)
add_subject(check_clean_linked -O1 SOURCES clean.c LINK crtheapd)
crtheap_add_msvc_imports(check_msvcrt msvcrt.dll msvcrt.def)
set(operators SOURCES operators.cpp OPTIONS -fno-sized-deallocation -Wno-mismatched-new-delete)
crtheap_add_msvc_program(check_operators_linked ${operators} LINK crtheapd check_msvcrt)
crtheap_add_msvc_program(check_operators_msvcrt ${operators} LINK check_msvcrt)
add_check_test(test_check_linked test_check_linked.c check_planted_linked check_clean_linked check_plugin
    check_operators_linked check_operators_msvcrt)

add_check_test(test_check_real test_check_real.c ONLY_MICROSOFT)
