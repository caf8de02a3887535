include(../msvc/client.cmake)

# The shared libstdc++ and what it needs, beside the programs.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${CRTHEAP_TARGET_FLAG} -print-libgcc-file-name
    OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
foreach(folder IN LISTS gcc_folder compiler_folder CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    file(GLOB libraries "${folder}/libstdc++-6.dll" "${folder}/libgcc_s_*.dll" "${folder}/libwinpthread-1.dll")
    file(COPY ${libraries} DESTINATION "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()

foreach(dll IN ITEMS crtheap crtheapd)
    crtheap_add_msvc_client(msvc_on_${dll} SOURCES msvc_program.cpp language.cpp LINK ${dll})
    list(APPEND msvc_programs msvc_on_${dll})

    add_library(gcc_on_${dll} OBJECT EXCLUDE_FROM_ALL gcc_program.cpp language.cpp
        "${PROJECT_SOURCE_DIR}/include/crtheap/operators.cpp")
    target_compile_options(gcc_on_${dll} PRIVATE ${CRTHEAP_WARNINGS} -fno-builtin -fsized-deallocation)
    foreach(linkage IN ITEMS static shared)
        add_executable(gcc_${linkage}_on_${dll} $<TARGET_OBJECTS:gcc_on_${dll}>)
        target_link_libraries(gcc_${linkage}_on_${dll} PRIVATE ${dll})
        list(APPEND gcc_programs gcc_${linkage}_on_${dll})
    endforeach()
    target_link_options(gcc_static_on_${dll} PRIVATE -static)
endforeach()
target_compile_definitions(gcc_on_crtheapd PRIVATE _DEBUG)

crtheap_add_test(test_msvc_operators SOURCES test_msvc_operators.c ALSO_MICROSOFT DEPENDS ${msvc_programs})
crtheap_add_test(test_gcc_operators SOURCES test_gcc_operators.c DEPENDS ${gcc_programs})
