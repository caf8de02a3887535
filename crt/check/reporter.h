/* crtheap.exe from this DLL's folder, run to report on a program that no `crtheap check` started. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the command is there. Notes the current folder, to which the options' paths are relative. */
bool reporter_find(void);

/* Makes the temporary folder for the findings. On NULL the last error says why. */
const wchar_t *reporter_make_folder(void);

/* Creates the command's process, but holds it. Windows does not support doing that from DllMain, where a run
 * ends, so this is called earlier whenever the end can be seen coming. */
void reporter_prepare(void);

/* Runs the command on the folder, and waits. False if it could not be started. */
bool reporter_run(uint32_t *exit_code);

void reporter_remove_folder(void);
