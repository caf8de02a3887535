/* All that libbacktrace needs of the header of this name in gdb's tree. */
#pragma once

#define IS_ABSOLUTE_PATH(path) ((path)[0] == '/' || (path)[0] == '\\' || ((path)[0] && (path)[1] == ':'))
