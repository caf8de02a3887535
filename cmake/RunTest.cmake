# Runs the CMocka program COMMAND in the emptied folder SCRATCH. Under Wine a crash can exit 0, so a pass needs both
# the exit code and a verdict for every group that started. With SKIP, reports that reason and runs nothing.

if(SKIP AND "$ENV{CI}" STREQUAL true)
    message(FATAL_ERROR "CI skips nothing, but ${SKIP}")
elseif(SKIP)
    message("Test skipped: ${SKIP}")
    return()
endif()

file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")
execute_process(COMMAND ${COMMAND} WORKING_DIRECTORY "${SCRATCH}" RESULT_VARIABLE result
    OUTPUT_VARIABLE output ERROR_VARIABLE output ECHO_OUTPUT_VARIABLE ECHO_ERROR_VARIABLE)

string(REGEX MATCHALL "Running [0-9]+ test\\(s\\)" started "${output}")
string(REGEX MATCHALL "  PASSED  . [1-9]" passed "${output}")
string(REGEX MATCHALL "PASSED" passed "${passed}")
list(LENGTH started started)
list(LENGTH passed passed)

if(NOT result EQUAL 0 OR output MATCHES "\\[  FAILED  \\]")
    message(FATAL_ERROR "The test failed, with exit status ${result}")
elseif(output MATCHES "\\[  SKIPPED \\]" AND "$ENV{CI}" STREQUAL true)
    message(FATAL_ERROR "CI skips nothing")
elseif(started EQUAL 0 OR NOT passed EQUAL started)
    message(FATAL_ERROR "${started} groups of tests started and ${passed} passed")
endif()
