"""Run by a CPython whose imports were renamed to the debug runtime's, with PYTHONMALLOC=malloc."""

import ctypes
import json
import os
import threading

NORMAL_COUNT = 2  # the index of lCounts[_NORMAL_BLOCK] in _CrtMemState
STATE_WORDS = 13

debug = ctypes.CDLL("ucrtbased.dll")


def live_blocks() -> int:
    state = (ctypes.c_size_t * STATE_WORDS)()
    debug._CrtMemCheckpoint(state)
    return int(state[NORMAL_COUNT])


def work() -> None:
    json.loads(json.dumps([{"key": str(number)} for number in range(5000)]))


before = live_blocks()
objects = [object() for _ in range(10000)]
print("counted", live_blocks() - before >= len(objects))

threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
os.environ["CRTDBG_TEST"] = os.path.abspath(os.getcwd())
print("sound", debug._CrtCheckMemory())
