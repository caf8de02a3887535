/* The library functions that return a new string. Forwarded, they would allocate in the release runtime, and
 * their leaks would go unseen. */
#include <crtdbg.h>

#define UNNAMED _NORMAL_BLOCK, NULL, 0

char *plain_strdup(const char *string)
{
    return _strdup_dbg(string, UNNAMED);
}

wchar_t *plain_wcsdup(const wchar_t *string)
{
    return _wcsdup_dbg(string, UNNAMED);
}

unsigned char *plain_mbsdup(const unsigned char *string)
{
    return _mbsdup_dbg(string, UNNAMED);
}

char *plain_fullpath(char *buffer, const char *path, size_t capacity)
{
    return _fullpath_dbg(buffer, path, capacity, UNNAMED);
}

wchar_t *plain_wfullpath(wchar_t *buffer, const wchar_t *path, size_t capacity)
{
    return _wfullpath_dbg(buffer, path, capacity, UNNAMED);
}

char *plain_getcwd(char *buffer, int capacity)
{
    return _getcwd_dbg(buffer, capacity, UNNAMED);
}

wchar_t *plain_wgetcwd(wchar_t *buffer, int capacity)
{
    return _wgetcwd_dbg(buffer, capacity, UNNAMED);
}

char *plain_getdcwd(int drive, char *buffer, int capacity)
{
    return _getdcwd_dbg(drive, buffer, capacity, UNNAMED);
}

wchar_t *plain_wgetdcwd(int drive, wchar_t *buffer, int capacity)
{
    return _wgetdcwd_dbg(drive, buffer, capacity, UNNAMED);
}

char *plain_tempnam(const char *folder, const char *prefix)
{
    return _tempnam_dbg(folder, prefix, UNNAMED);
}

wchar_t *plain_wtempnam(const wchar_t *folder, const wchar_t *prefix)
{
    return _wtempnam_dbg(folder, prefix, UNNAMED);
}

int plain_dupenv_s(char **value, size_t *count, const char *name)
{
    return _dupenv_s_dbg(value, count, name, UNNAMED);
}

int plain_wdupenv_s(wchar_t **value, size_t *count, const wchar_t *name)
{
    return _wdupenv_s_dbg(value, count, name, UNNAMED);
}
