crtheap_add_msvc_imports(redirect_kernel32 kernel32.dll kernel32.def)
crtheap_add_msvc_imports(redirect_heap_api_set api-ms-win-core-heap-l1-1-0.dll heap_api_set.def)

set(modules static_runtime static_own_heap split_slots delayed_by_helper delayed_by_loader)
crtheap_add_msvc_program(static_runtime DLL SOURCES static_runtime.c LINK redirect_kernel32)
crtheap_add_msvc_program(static_own_heap DLL SOURCES static_runtime.c LINK redirect_kernel32 OPTIONS -DOWN_HEAP)
crtheap_add_msvc_program(split_slots DLL SOURCES split_slots.c LINK redirect_kernel32)

set(delayed DLL SOURCES delayed.c LINK redirect_heap_api_set redirect_kernel32
    LINK_OPTIONS /delayload:api-ms-win-core-heap-l1-1-0.dll)
crtheap_add_msvc_program(delayed_by_helper ${delayed})
crtheap_add_msvc_program(delayed_by_loader ${delayed} OPTIONS -DRESOLVED_BY_LOADER)

foreach(runtime ucrtbase msvcrt msvcr70 msvcr71 msvcr80 msvcr90 msvcr100 msvcr110 msvcr120)
    set(operators -DHAS_OPERATORS)
    if(runtime STREQUAL ucrtbase)
        set(operators "")
    endif()
    crtheap_add_msvc_imports(redirect_${runtime} ${runtime}.dll client.def)
    crtheap_add_msvc_program(importer_of_${runtime} DLL ENTRY client_entry SOURCES client.c LINK redirect_${runtime}
        OPTIONS ${operators})
    list(APPEND modules importer_of_${runtime})
endforeach()

# These take crtheap.h's functions from the DLL, and malloc from the runtime.
set(stem "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/crtheap-redirect")
set(in_process RUNTIME ucrt ALSO_MICROSOFT DEPENDS crtheap crtheap_autostart_files ${modules} LINK "${stem}.lib")
crtheap_add_test(redirect_runtimes SOURCES test_runtimes.c census.c ${in_process})
crtheap_add_test(redirect_late_runtimes SOURCES test_runtimes.c census.c ARGS late ${in_process})
crtheap_add_test(redirect_boundary SOURCES test_boundary.c census.c ${in_process})
crtheap_add_test(redirect_checked SOURCES test_checked.c census.c DEPENDS crtheapd ${in_process})
crtheap_add_test(redirect_refusal SOURCES test_refusal.c census.c ${in_process} crtheap_pe crtheap_base ntdll)

crtheap_add_program(redirect_subject RUNTIME ucrt SOURCES subject.c)
crtheap_add_program(redirect_linked_mingw RUNTIME msvcrt SOURCES subject.c LINK crtheap_autostart)
crtheap_add_program(redirecting_plugin DLL RUNTIME ucrt SOURCES plugin.c LINK crtheap_autostart)
crtheap_add_msvc_program(redirect_linked_msvc SOURCES linked.c LINK redirect_ucrtbase redirect_kernel32
    LINK_OPTIONS /opt:ref "${stem}.obj" "${stem}.lib")
add_dependencies(redirect_linked_msvc crtheap_autostart_files)
crtheap_add_test(redirect_modes SOURCES test_modes.c ALSO_MICROSOFT
    DEPENDS crtheap crtheap_cli redirect_subject redirect_linked_mingw redirect_linked_msvc redirecting_plugin ${modules})
crtheap_add_test(redirect_programs SOURCES test_programs.c ONLY_MICROSOFT DEPENDS crtheap crtheap_cli)
