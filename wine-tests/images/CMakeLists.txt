file(GLOB export_lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/def/common/*.def")
crtheap_read_exports(symbols ${export_lists})
list(TRANSFORM symbols REPLACE " .*" "")
if(CRTHEAP_ARCH STREQUAL x86)
    list(TRANSFORM symbols PREPEND _ REGEX "^[^?]")
endif()

# Two programs that import every export of crtheap.dll, one from each kind of linker.
list(TRANSFORM symbols PREPEND /include:__imp_ OUTPUT_VARIABLE options)
crtheap_add_msvc_program(imports_all_msvc ENTRY main SOURCES empty.c LINK crtheap LINK_OPTIONS ${options})
list(TRANSFORM symbols PREPEND -Wl,-u,__imp_ OUTPUT_VARIABLE options)
crtheap_add_program(imports_all_mingw SOURCES empty.c LINK crtheap)
target_link_options(imports_all_mingw PRIVATE ${options})

# MinGW's start-up code names malloc, and only its libraries, which are searched later, name free.
crtheap_add_program(imports_unasked SOURCES empty.c LINK crtheap)

crtheap_add_test(test_images SOURCES test_images.c LINK version
    DEPENDS crtheap crtheapd crtheap_cli imports_all_msvc imports_all_mingw imports_unasked)
target_compile_definitions(test_images PRIVATE EXPECTED_VERSION="${PROJECT_VERSION}")
