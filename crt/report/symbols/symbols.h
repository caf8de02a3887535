/* Functions, files and lines from the modules' files, so it does not matter what is loaded, or in which
 * architecture. Each address is tried in DWARF, a PDB, the COFF symbol table and the exports, in that order.
 */
#pragma once

#include "report/report.h"

symbol_source symbols_from_files;
