/* A plug-in that redirects its host, only by being linked for it. */
__declspec(dllexport) int plugin_version(void);

int plugin_version(void)
{
    return 1;
}
