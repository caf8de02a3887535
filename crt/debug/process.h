/* What the debug heap does when its DLL is attached, and when the process ends. It works without either. */
#pragma once

void debug_start(void);
void debug_stop(void);
