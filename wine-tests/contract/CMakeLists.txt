crtheap_add_program(contract_probe RUNTIME ucrtbase
    SOURCES probe.c probe_blocks.c probe_handlers.c probe_messages.c probe_requests.c request.c)
crtheap_add_test(test_contract SOURCES test_contract.c ALSO_MICROSOFT DEPENDS contract_probe crtheap crtheapd)
