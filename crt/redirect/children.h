/* With the children option, each new process is started suspended, given this DLL, and let go. */
#pragma once

#include <windows.h>

__typeof__(CreateProcessA) children_create_a;
__typeof__(CreateProcessW) children_create_w;
__typeof__(CreateProcessAsUserA) children_create_as_user_a;
__typeof__(CreateProcessAsUserW) children_create_as_user_w;
