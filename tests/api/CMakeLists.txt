add_library(api_fake_host OBJECT EXCLUDE_FROM_ALL fake_host.c)
target_link_libraries(api_fake_host PRIVATE test_support)
target_link_options(api_fake_host INTERFACE LINKER:--wrap=os_write_error)

set(contract crtheap_api crtheap_fault crtheap_release_blocks crtheap_heap crtheap_os crtheap_base api_fake_host)
crtheap_add_test(test_api_model SOURCES test_api_model.c LINK ${contract})
crtheap_add_test(test_api_failures SOURCES test_api_failures.c LINK ${contract} heap_fake_os)
target_link_options(test_api_failures PRIVATE -pthread LINKER:--wrap=heap_validate)
