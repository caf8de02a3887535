# CRTHEAP_INSTRUMENT builds everything native with a sanitizer or with line coverage.

if(CRTHEAP_INSTRUMENT STREQUAL address)
    add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
elseif(CRTHEAP_INSTRUMENT STREQUAL thread)
    add_compile_options(-fsanitize=thread)
    add_link_options(-fsanitize=thread)
elseif(CRTHEAP_INSTRUMENT STREQUAL coverage)
    add_compile_options(-O1 -fprofile-instr-generate -fcoverage-mapping
        "-fcoverage-prefix-map=${PROJECT_SOURCE_DIR}/=${PROJECT_SOURCE_DIR}/")
    add_link_options(-fprofile-instr-generate)
elseif(CRTHEAP_INSTRUMENT)
    message(FATAL_ERROR "CRTHEAP_INSTRUMENT is address, thread or coverage, not '${CRTHEAP_INSTRUMENT}'")
endif()

# Reports on crt/ from the profiles that the tests left, on the terminal and as HTML.
function(crtheap_add_coverage_report)
    crtheap_find_llvm_tool(CRTHEAP_LLVM_PROFDATA llvm-profdata REQUIRED)
    crtheap_find_llvm_tool(CRTHEAP_LLVM_COV llvm-cov REQUIRED)
    get_property(programs GLOBAL PROPERTY CRTHEAP_TEST_PROGRAMS)
    list(TRANSFORM programs REPLACE ".+" "-object=$<TARGET_FILE:\\0>")
    set(inputs -instr-profile=tests.profdata "-ignore-filename-regex=(^|/)(tests|build/cache)/" ${programs})
    add_custom_target(coverage_report
        COMMAND "${CRTHEAP_LLVM_PROFDATA}" merge -sparse profiles -o tests.profdata
        COMMAND "${CRTHEAP_LLVM_COV}" show ${inputs} -format=html -output-dir=html
        COMMAND "${CRTHEAP_LLVM_COV}" report ${inputs} -show-region-summary=false -show-branch-summary=false
        COMMAND ${CMAKE_COMMAND} -E echo "Line by line: ${PROJECT_BINARY_DIR}/html/index.html"
        USES_TERMINAL VERBATIM)
endfunction()

if(CRTHEAP_INSTRUMENT STREQUAL coverage)
    cmake_language(DEFER CALL crtheap_add_coverage_report)
endif()
