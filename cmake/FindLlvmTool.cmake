# Finds an LLVM tool under the versioned names that Debian and Ubuntu give it, or else under its own.
# Version 19 comes first because formatting and lint results differ between versions.
function(crtheap_find_llvm_tool variable tool)
    set(names 19 22 21 20 18 17 16 15)
    list(TRANSFORM names PREPEND ${tool}-)
    find_program(${variable} NAMES ${names} ${tool} ${ARGN})
endfunction()
