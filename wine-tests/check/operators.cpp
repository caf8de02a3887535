// An MSVC-ABI program, whose operators are imports and so can be told from malloc and free.
extern "C" [[noreturn]] void exit(int code);

// NOLINTBEGIN(clang-analyzer-*): the fault under test
extern "C" void start()
{
    char *volatile array = new char[25]; // @mismatch_made
    delete array;                        // @mismatch_freed
    exit(0);
}
// NOLINTEND(clang-analyzer-*)
