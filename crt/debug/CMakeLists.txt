crtheap_add_layer(debug DEBUG arguments.c block.c blocks.c checkpoints.c describe.c dumps.c exports.c faults.c
    file_names.c hooks.c list.c lock.c process.c queries.c report.c report_hooks.c report_outputs.c roster.c
    settings.c shard.c strings.c survey.c verify.c)
target_compile_definitions(crtheap_debug PRIVATE _DEBUG)
