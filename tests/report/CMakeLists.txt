crtheap_add_library(report_samples samples.c stream.c)
target_link_libraries(crtheap_report_samples PUBLIC crtheap_report)

foreach(topic formats names reader suppressions)
    crtheap_add_test(test_report_${topic} SOURCES test_${topic}.c LINK crtheap_report_samples)
endforeach()

if(WIN32 OR CRTHEAP_INSTRUMENT MATCHES "thread|coverage")
    return()
endif()

crtheap_add_executable(write_report_samples write_samples.c)
target_link_libraries(write_report_samples PRIVATE crtheap_report_samples)
set(samples "${CMAKE_CURRENT_BINARY_DIR}/samples")
file(MAKE_DIRECTORY "${samples}/seeds")
add_custom_command(TARGET write_report_samples POST_BUILD COMMAND write_report_samples WORKING_DIRECTORY "${samples}")

crtheap_add_fuzzer(fuzz_report SOURCES fuzz_report.c samples.c stream.c LINK crtheap_report CORPUS "${samples}/seeds"
    RUNS 3000)
if(CRTHEAP_INSTRUMENT)
    return()
endif()

# OASIS's schema for SARIF, and Jenkins's for JUnit, come with these two projects.
crtheap_fetch_source(sarif python-sarif-python-om DEBIAN python-sarif-python-om_*.orig.tar.gz
    URL https://github.com/microsoft/sarif-python-om/archive/refs/tags/v1.0.4.tar.gz
    SHA256 f95e3ea13bb8df0b30b765a668a2ad65d7f33c8a16753147adec239ba0fcd6ca PATTERNS */sarif-2.1.0*.json)
crtheap_fetch_source(xmlrunner python-xmlrunner DEBIAN python-xmlrunner_*.orig.tar.gz
    URL https://github.com/xmlrunner/unittest-xml-reporting/archive/refs/tags/3.2.0.tar.gz
    SHA256 be4607e18c4f3bb103f743fc1d98acec095d2cc570d69a6fd5db1c1a4decc86c PATTERNS */junit-10.xsd)
file(GLOB_RECURSE sarif_schema "${CRTHEAP_CACHE}/python-sarif-python-om/*.json")
file(GLOB_RECURSE junit_schema "${CRTHEAP_CACHE}/python-xmlrunner/*.xsd")
list(GET junit_schema -1 junit_schema)

# The distribution's Python is the one that its jsonschema package serves.
find_program(CRTHEAP_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME test_report_schemas COMMAND "${CRTHEAP_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_schemas.py"
    "${samples}" "${sarif_schema}" "${junit_schema}")
