/* Functions, files and lines from the modules' files, so it does not matter what is loaded. Each address is
 * tried in DWARF, a PDB, the COFF symbol table and the exports, in that order. An x86 build fully reads only
 * x86 modules. */
#pragma once

#include "report/report.h"

symbol_source symbols_from_files;
