# CRTHEAP_INSTRUMENT builds everything native with a sanitizer or with line coverage.

if(CRTHEAP_INSTRUMENT STREQUAL address)
    add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
elseif(CRTHEAP_INSTRUMENT STREQUAL thread)
    add_compile_options(-fsanitize=thread)
    add_link_options(-fsanitize=thread)
elseif(CRTHEAP_INSTRUMENT STREQUAL coverage)
    add_compile_options(-O1 -fprofile-instr-generate -fcoverage-mapping)
    add_link_options(-fprofile-instr-generate)
elseif(CRTHEAP_INSTRUMENT)
    message(FATAL_ERROR "CRTHEAP_INSTRUMENT is address, thread or coverage, not '${CRTHEAP_INSTRUMENT}'")
endif()
