crtheap_add_library(symbols dbghelp_dll.c exports.c pdb.c symbols.c)

# The Itanium demangler is in the compiler's C++ ABI library: gcc's, or llvm-mingw's.
include(CheckLibraryExists)
set(CMAKE_REQUIRED_QUIET ON)
check_library_exists(supc++ __cxa_demangle "" CRTHEAP_HAVE_SUPCXX)
target_link_libraries(crtheap_symbols PUBLIC crtheap_report
    PRIVATE crtheap_pe $<IF:$<BOOL:${CRTHEAP_HAVE_SUPCXX}>,supc++,c++abi>)

if(NOT CRTHEAP_DOWNLOADS)
    target_sources(crtheap_symbols PRIVATE dwarf_absent.c)
    return()
endif()

if(CRTHEAP_DEVELOPER)
    # So that it is compiled and linted somewhere.
    crtheap_add_library(symbols_without_dwarf dwarf_absent.c)
    set_target_properties(crtheap_symbols_without_dwarf PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()

# libbacktrace has no releases of its own. gdb's source carries it.
crtheap_fetch_source(gdb gdb DEBIAN gdb_13.*.orig.tar.xz URL https://ftp.gnu.org/gnu/gdb/gdb-13.1.tar.xz
    SHA256 115ad5c18d69a6be2ab15882d365dda2a2211c14f480b3502c6eba576e2e95a0
    PATTERNS */libbacktrace/* */include/dwarf2.*)
set(sources alloc.c dwarf.c fileline.c pecoff.c read.c sort.c state.c)
list(TRANSFORM sources PREPEND "${gdb}/libbacktrace/")
add_library(crtheap_libbacktrace STATIC EXCLUDE_FROM_ALL ${sources})
target_compile_options(crtheap_libbacktrace PRIVATE -w -O2 -g0)
target_include_directories(crtheap_libbacktrace SYSTEM PUBLIC libbacktrace "${gdb}/libbacktrace" "${gdb}/include")

target_sources(crtheap_symbols PRIVATE dwarf.c)
target_link_libraries(crtheap_symbols PRIVATE crtheap_libbacktrace)

# Its licence asks that the notice go with the command. The notice is the first comment of each file.
file(READ "${gdb}/libbacktrace/backtrace.h" header)
string(REGEX MATCH "Copyright.*SUCH DAMAGE\\." notice "${header}")
file(CONFIGURE OUTPUT libbacktrace.txt CONTENT "crtheap.exe contains libbacktrace.\n\n@notice@\n" @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/libbacktrace.txt" DESTINATION licenses)
