# The steps of `build.sh demo`. Included by cmake/Workflow.cmake, whose variables it uses.

function(say text)
    execute_process(COMMAND ${CMAKE_COMMAND} -E echo "${text}")
endfunction()

# Shows a command and runs it. Under Wine a crash can exit 0, so its output must match too.
function(show preset exit_code pattern program)
    set(bin "${root}/build/${preset}/bin")
    string(JOIN " " command ${program} ${ARGN})
    say("${preset}> ${command}")
    execute_process(COMMAND ${wine} "${bin}/${program}" ${ARGN} WORKING_DIRECTORY "${bin}" RESULT_VARIABLE result
        OUTPUT_VARIABLE output ERROR_VARIABLE output ECHO_OUTPUT_VARIABLE ECHO_ERROR_VARIABLE)
    if(NOT result EQUAL exit_code OR NOT output MATCHES "${pattern}")
        message(FATAL_ERROR "Expected exit code ${exit_code} and '${pattern}' in the output; it exited ${result}")
    endif()
endfunction()

say("\n== 1. C++ for Microsoft's ABI, linked to crtheap.dll")
foreach(preset IN LISTS windows_presets)
    set(rescue "")
    if(preset MATCHES x86)
        set(rescue "new handler frees.*then gave 64 MiB")
    endif()
    show(${preset} 0 "from crtheap.dll.*${rescue}.*bad allocation" demo-cxx.exe)
endforeach()

say("\n== 2. Speed beside the runtime's heap")
show(${first_preset} 0 "[Gg]eometric mean" bench.exe --quick)

say("\n== 3. An unmodified program, before and after")
show(${first_preset} 0 "3276700 nodes" demo-trees.exe)
show(${first_preset} 0 "3276700 nodes" crtheap.exe run -- demo-trees.exe)

say("\n== 4. A leak, caught in an unmodified program")
show(${first_preset} 23 "greet.c:9" crtheap.exe check -- demo-greet.exe world -x)
