# What an MSVC-ABI C++ program needs when there is no SDK: see client.h.
crtheap_add_msvc_imports(client_kernel32 kernel32.dll kernel32.def)
crtheap_add_msvc_imports(client_vcruntime vcruntime140.dll vcruntime140.def)
crtheap_add_msvc_imports(client_ucrtbase ucrtbase.dll ucrtbase.def)
