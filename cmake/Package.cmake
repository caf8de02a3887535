# What users link: the crtheap:: targets of this build, the install tree that offers the same, and its zip.

if(TARGET crtheap_cli)
    add_executable(crtheap::command ALIAS crtheap_cli)
    add_dependencies(crtheap_cli crtheap crtheapd)
endif()
add_library(crtheap::crtheap ALIAS crtheap)
add_library(crtheap::debug ALIAS crtheapd)
include("${CMAKE_CURRENT_LIST_DIR}/package/crtheap-functions.cmake")

foreach(dll crtheap crtheapd)
    install(FILES "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/${dll}.lib" $<TARGET_LINKER_FILE:${dll}> DESTINATION lib)
    configure_file("${CMAKE_CURRENT_LIST_DIR}/package/crtheap.pc.in" package/${dll}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/package/${dll}.pc" DESTINATION lib/pkgconfig)
endforeach()
install(DIRECTORY include/ DESTINATION include)
install(FILES cmake/package/crtheap.props DESTINATION .)
install(FILES LICENSE DESTINATION licenses RENAME crtheap.txt)

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/crtheap-config-version.cmake"
    COMPATIBILITY SameMinorVersion)
install(FILES cmake/package/crtheap-config.cmake cmake/package/crtheap-functions.cmake
    "${PROJECT_BINARY_DIR}/package/crtheap-config-version.cmake" DESTINATION lib/cmake/crtheap)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_PACKAGE_FILE_NAME crtheap-${PROJECT_VERSION}-${CRTHEAP_ARCH})
    include(CPack)
endif()
