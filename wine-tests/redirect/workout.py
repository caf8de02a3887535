"""Threads, SQLite, ctypes, subprocess and late-loaded extensions. Prints digests; says on stderr whose the blocks are."""
import ctypes
import hashlib
import json
import lzma
import sqlite3
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor


def query(seed):
    with sqlite3.connect(":memory:") as database:
        database.execute("create table t(k, v)")
        database.executemany("insert into t values(?, ?)", ((i * seed % 97, "x" * (i % 300)) for i in range(4000)))
        return database.execute("select k, sum(length(v)) from t group by k order by k").fetchall()


def owner(address):
    find_module = ctypes.windll.kernel32.GetModuleHandleW
    find_module.restype = ctypes.c_void_p
    handle = find_module("crtheap.dll")
    owns = handle and ctypes.CDLL("crtheap.dll", handle=handle).crtheap_owns(ctypes.c_void_p(address))
    return "ours" if owns else "theirs"


def allocate_in(dll, function):
    allocate = getattr(ctypes.CDLL(dll), function)
    allocate.restype = ctypes.c_void_p
    return allocate(100)


def main():
    with ThreadPoolExecutor(4) as pool:
        text = json.dumps(list(pool.map(query, range(1, 9)))).encode()
    print(hashlib.sha256(text).hexdigest(), zlib.crc32(lzma.decompress(lzma.compress(text))))
    print(subprocess.check_output([sys.executable, "-S", "-c", "print(6 * 7)"], text=True), end="")

    blocks = [id(text), id(object()), allocate_in("sqlite3.dll", "sqlite3_malloc"), allocate_in("msvcrt", "malloc")]
    print("blocks:", *map(owner, blocks), file=sys.stderr)


main()
