# What users link: the crtheap:: targets of this build, the install tree that offers the same, and its zip.

add_library(crtheap::crtheap ALIAS crtheap)
add_library(crtheap::debug ALIAS crtheapd)
add_library(crtheap::redirect ALIAS crtheap_autostart)
add_library(crtheap_gxx_operators INTERFACE)
target_sources(crtheap_gxx_operators INTERFACE "${PROJECT_SOURCE_DIR}/include/crtheap/operators.cpp")
add_library(crtheap::operators ALIAS crtheap_gxx_operators)
add_executable(crtheap::command ALIAS crtheap_cli)
add_dependencies(crtheap_cli crtheap crtheapd)
if(NOT PROJECT_IS_TOP_LEVEL)
    target_compile_definitions(crtheapd INTERFACE _DEBUG)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/package/crtheap-functions.cmake")

function(crtheap_install_pkg_config name cflags libs)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package/crtheap.pc.in" package/${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/package/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

crtheap_install_pkg_config(crtheap "" -lcrtheap)
crtheap_install_pkg_config(crtheap-debug -D_DEBUG -lcrtheapd)
crtheap_install_pkg_config(crtheap-redirect "" [[${libdir}/crtheap-redirect.obj ${libdir}/crtheap-redirect.lib]])

set(libraries crtheap.lib libcrtheap.dll.a crtheapd.lib libcrtheapd.dll.a crtheap-redirect.lib crtheap-redirect.obj)
list(TRANSFORM libraries PREPEND "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/")
install(FILES ${libraries} DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(FILES cmake/package/crtheap.props DESTINATION .)
install(DIRECTORY docs examples DESTINATION . PATTERN demo EXCLUDE)
install(FILES LICENSE DESTINATION licenses RENAME crtheap.txt)

# crtheap.exe holds parts of MinGW-w64's runtime, whose notices Debian, MSYS2 and llvm-mingw each keep elsewhere.
cmake_path(GET CMAKE_C_COMPILER PARENT_PATH compiler_folder)
find_file(CRTHEAP_MINGW_LICENSE NAMES COPYING.MinGW-w64-runtime.txt mingw-w64-common/copyright
    HINTS "${compiler_folder}/.."
    PATH_SUFFIXES share/doc share/licenses/crt x86_64-w64-mingw32/share/mingw32
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(CRTHEAP_MINGW_LICENSE)
    install(FILES "${CRTHEAP_MINGW_LICENSE}" DESTINATION licenses RENAME mingw-w64.txt)
elseif(PROJECT_IS_TOP_LEVEL)
    message(WARNING "To distribute crtheap.exe, set CRTHEAP_MINGW_LICENSE to MinGW-w64's runtime licence file.")
endif()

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
