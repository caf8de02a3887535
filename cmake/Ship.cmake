# crtheap_ship(<target> <install folder> <description>)
#
# Gives a DLL or program its version resource, and installs it with its debug information moved to symbols/.
function(crtheap_ship target destination description)
    get_target_property(file_name ${target} OUTPUT_NAME)
    if(NOT file_name)
        set(file_name ${target})
    endif()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
        set(file_type VFT_APP)
        string(APPEND file_name .exe)
    else()
        set(file_type VFT_DLL)
        string(APPEND file_name .dll)
    endif()

    configure_file("${PROJECT_SOURCE_DIR}/cmake/package/version.rc.in" ${target}.rc @ONLY)
    add_library(${target}_version OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${target}.rc")
    set_target_properties(${target}_version PROPERTIES COMPILE_OPTIONS "" INCLUDE_DIRECTORIES "")
    target_link_libraries(${target} PRIVATE ${target}_version)

    # objcopy stamps its output with the time unless told otherwise.
    set(objcopy ${CMAKE_COMMAND} -E env SOURCE_DATE_EPOCH=0 "${CMAKE_OBJCOPY}")
    set(stripped "${PROJECT_BINARY_DIR}/stripped/${file_name}")
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND ${objcopy} --only-keep-debug $<TARGET_FILE:${target}> "${stripped}.debug"
        COMMAND ${objcopy} --strip-all "--add-gnu-debuglink=${stripped}.debug" $<TARGET_FILE:${target}> "${stripped}"
        BYPRODUCTS "${stripped}" "${stripped}.debug" VERBATIM)
    install(PROGRAMS "${stripped}" DESTINATION ${destination})
    install(FILES "${stripped}.debug" DESTINATION symbols)
endfunction()
