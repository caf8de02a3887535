# crtheap_add_msvc_client(<target> SOURCES <source>... LINK <target>... [OPTIONS <clang option>...])
#
# An MSVC-ABI C++ program that includes "msvc/client.h" and defines client_main. Name a heap DLL in LINK.
function(crtheap_add_msvc_client target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;OPTIONS")
    crtheap_add_msvc_program(${target} SOURCES ${arg_SOURCES} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/client.cpp"
        LINK ${arg_LINK} client_vcruntime client_ucrtbase client_kernel32 OPTIONS ${arg_OPTIONS})
endfunction()
