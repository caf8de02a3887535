crtheap_add_layer(runtime_names BOTH runtime_names.c static_runtime.c)
crtheap_add_layer(host BOTH callers.c foreign.c heap_probe.c modules.c)
