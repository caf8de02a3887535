# crtheap_copy_binaries(<target>)
#
# Copies the heap DLLs and crtheap.exe beside <target>, where Windows and Wine look first.
function(crtheap_copy_binaries target)
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:crtheap::crtheap> $<TARGET_FILE:crtheap::debug>
            $<TARGET_FILE:crtheap::command> $<TARGET_FILE_DIR:${target}>
        VERBATIM)
endfunction()

# crtheap_add_check(NAME <test> [OPTIONS <option of crtheap check>...] COMMAND <target or program> [<argument>...])
#
# Adds a CTest test that runs the program under `crtheap check`, and fails on a leak or a heap fault. When
# cross-compiling it runs under CMAKE_CROSSCOMPILING_EMULATOR, or else wine.
function(crtheap_add_check)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" NAME "OPTIONS;COMMAND")
    if(NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND OR DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "crtheap_add_check takes NAME <test> [OPTIONS <option>...] COMMAND <program>...")
    endif()
    list(POP_FRONT arg_COMMAND program)
    if(TARGET "${program}")
        set(program $<TARGET_FILE:${program}>)
    endif()
    set(emulator "")
    if(CMAKE_CROSSCOMPILING_EMULATOR)
        set(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
    elseif(NOT CMAKE_HOST_WIN32)
        set(emulator wine)
    endif()
    add_test(NAME "${arg_NAME}"
        COMMAND ${emulator} $<TARGET_FILE:crtheap::command> check ${arg_OPTIONS} -- "${program}" ${arg_COMMAND})
endfunction()
