/* Built for the other architecture, and only ever read. */
void start(void)
#line 101
{
#line 101
}
