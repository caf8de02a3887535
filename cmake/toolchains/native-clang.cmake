# The host's clang, which has libFuzzer and the sanitizers.
include("${CMAKE_CURRENT_LIST_DIR}/../FindLlvmTool.cmake")
crtheap_find_llvm_tool(CMAKE_C_COMPILER clang REQUIRED)
