crtheap_add_layer(operators EACH exports.c)
crtheap_add_layer(cxx BOTH catch_${CRTHEAP_ARCH}.c exception_data.c operators.c std_handler.c throw.c)
