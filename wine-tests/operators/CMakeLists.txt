include(../msvc/client.cmake)

foreach(dll IN ITEMS crtheap)
    crtheap_add_msvc_client(msvc_on_${dll} SOURCES msvc_program.cpp language.cpp LINK ${dll})
endforeach()
crtheap_add_test(test_msvc_operators SOURCES test_msvc_operators.c ALSO_MICROSOFT DEPENDS msvc_on_crtheap)
