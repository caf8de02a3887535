# In layer order: a folder includes only from those before it.
set(layers base os heap api cxx debug pe host options redirect check dll report cli)
set(portable_layers base os heap api pe options report)

foreach(layer IN LISTS layers)
    if(WIN32 OR layer IN_LIST portable_layers)
        add_subdirectory(${layer})
    endif()
endforeach()
