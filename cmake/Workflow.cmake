# The commands of build.sh and build.ps1: cmake -P cmake/Workflow.cmake -- [<command> [<argument>...]]
cmake_minimum_required(VERSION 3.22...3.31)

set(usage [[
usage: build.sh [COMMAND]          (or build.ps1)

  (none)            build dist/x64 and dist/x86
  demo              build, then show each way in
  test [PRESET...]  build and run the tests, for every gcc and native preset or for those named
  bench [ARG...]    run the benchmarks; `bench --help` lists their options
  package           make dist/crtheap-VERSION-x64.zip and -x86.zip
  coverage          measure the line coverage of the portable layers (Linux)

CRTHEAP_PRESETS names the Windows presets to use in place of "x64 x86", such as "x64" or "x64-clang x86-clang".]])

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(windows_presets x64 x86)
if(NOT "$ENV{CRTHEAP_PRESETS}" STREQUAL "")
    separate_arguments(windows_presets NATIVE_COMMAND "$ENV{CRTHEAP_PRESETS}")
endif()
list(GET windows_presets 0 first_preset)
if(NOT CMAKE_HOST_WIN32)
    set(wine "${root}/tools/wine")
    set(native_presets native asan tsan)
endif()

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Shows a command's output only if it fails.
function(run_quietly)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
        message("${log}")
        list(JOIN ARGN " " command)
        message(FATAL_ERROR "Failed: ${command}")
    endif()
endfunction()

# Builds the given targets of a preset, or all.
function(build preset)
    message(STATUS "Building ${preset}")
    run_quietly(${CMAKE_COMMAND} -S "${root}" --preset ${preset})
    if(ARGN)
        set(targets --target ${ARGN})
    endif()
    run_quietly(${CMAKE_COMMAND} --build "${root}/build/${preset}" ${targets})
endfunction()

function(run_tests)
    foreach(preset IN LISTS ARGN)
        message(STATUS "Testing ${preset}")
        execute_process(COMMAND ${CMAKE_CTEST_COMMAND} --test-dir "${root}/build/${preset}" --parallel ${cores}
            --output-on-failure --no-tests=error RESULT_VARIABLE failed)
        if(failed)
            string(APPEND failures " ${preset}")
        endif()
    endforeach()
    if(failures)
        message(FATAL_ERROR "Tests failed in:${failures}")
    endif()
endfunction()

# What ships is built apart from the tests, so that it needs none of their tools and no new warning can stop it.
function(command_dist)
    foreach(preset IN LISTS windows_presets)
        string(REGEX MATCH "x[0-9]+" arch ${preset})
        message(STATUS "Building dist/${arch}")
        set(folder "${root}/build/dist-${preset}")
        run_quietly(${CMAKE_COMMAND} -S "${root}" --preset ${preset} -B "${folder}" -DCRTHEAP_DEVELOPER=OFF
            -DCRTHEAP_DOWNLOADS=ON)
        run_quietly(${CMAKE_COMMAND} --build "${folder}")
        run_quietly(${CMAKE_COMMAND} --install "${folder}" --prefix "${root}/dist/${arch}")
    endforeach()
endfunction()

function(command_package)
    command_dist()
    foreach(preset IN LISTS windows_presets)
        run(${CMAKE_CPACK_COMMAND} --config "${root}/build/dist-${preset}/CPackConfig.cmake" -B "${root}/dist")
    endforeach()
    file(REMOVE_RECURSE "${root}/dist/_CPack_Packages")
endfunction()

function(command_test)
    set(presets ${ARGN})
    if(NOT presets)
        set(presets ${native_presets} ${windows_presets})
    endif()
    # Some tests start programs of the other architecture, so everything is built first.
    foreach(preset IN LISTS presets)
        build(${preset})
    endforeach()
    run_tests(${presets})
endfunction()

function(command_coverage)
    set(folder "${root}/build/coverage")
    build(coverage)
    file(REMOVE_RECURSE "${folder}/profiles")
    set(ENV{LLVM_PROFILE_FILE} "${folder}/profiles/%m.profraw")
    run_tests(coverage)
    run(${CMAKE_COMMAND} --build "${folder}" --target coverage_report)
endfunction()

function(command_bench)
    build(${first_preset} bench)
    run(${wine} "${root}/build/${first_preset}/bin/bench.exe" ${ARGN})
endfunction()

function(command_demo)
    build(${first_preset} demo_programs)
    foreach(preset IN LISTS windows_presets)
        if(NOT preset STREQUAL first_preset)
            build(${preset} demo-cxx)
        endif()
    endforeach()
    include("${root}/examples/demo/Show.cmake")
endfunction()

set(arguments "")
foreach(index RANGE 4 ${CMAKE_ARGC})
    if(index GREATER_EQUAL 4 AND index LESS CMAKE_ARGC)
        list(APPEND arguments "${CMAKE_ARGV${index}}")
    endif()
endforeach()
list(POP_FRONT arguments command)

if(NOT DEFINED command)
    command_dist()
elseif(command MATCHES "^(help|--help|-h)$")
    message("${usage}")
elseif(COMMAND command_${command})
    cmake_language(CALL command_${command} ${arguments})
else()
    message(FATAL_ERROR "There is no command '${command}': try 'help'")
endif()
