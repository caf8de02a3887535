# MinGW-w64 for Windows, from Linux or from Windows itself. CRTHEAP_CPU is x86_64 (the default) or i686;
# CRTHEAP_COMPILER is gcc (the default) or clang.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CRTHEAP_CPU CRTHEAP_COMPILER)
if(NOT CRTHEAP_CPU)
    set(CRTHEAP_CPU x86_64)
endif()
set(triple ${CRTHEAP_CPU}-w64-mingw32)

if(NOT CMAKE_HOST_WIN32)
    set(CMAKE_SYSTEM_NAME Windows)
    set(CMAKE_SYSTEM_PROCESSOR ${CRTHEAP_CPU})
endif()

if(CRTHEAP_COMPILER STREQUAL clang)
    include("${CMAKE_CURRENT_LIST_DIR}/../FindLlvmTool.cmake")
    crtheap_find_llvm_tool(CMAKE_C_COMPILER clang REQUIRED)
    crtheap_find_llvm_tool(CMAKE_CXX_COMPILER clang++ REQUIRED)
    foreach(language C CXX ASM)
        set(CMAKE_${language}_COMPILER_TARGET ${triple})
    endforeach()
    foreach(kind EXE SHARED MODULE)
        set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
    endforeach()
else()
    set(CMAKE_C_COMPILER ${triple}-gcc)
    set(CMAKE_CXX_COMPILER ${triple}-g++)
endif()

find_program(CMAKE_RC_COMPILER NAMES ${triple}-windres windres)
