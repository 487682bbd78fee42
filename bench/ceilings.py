"""Measures how fast this machine copies memory and writes a file, in bytes per second.

A copy counts the bytes read and those written. It runs in a process of its own, since a child's
peak memory counts its parent's.
"""

import ctypes
import functools
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Clock = Callable[[], float]
CLOCKS: dict[str, Clock] = {"wall": time.perf_counter, "cpu": time.process_time}


def shortest(work: Callable[[], object], clock: Clock) -> float:
    def seconds() -> float:
        start = clock()
        work()
        return clock() - start

    return min(seconds() for _ in range(4))


def copy_on_cores(cores: int, clock: Clock) -> float:
    size = max(2**30 // cores, 2**26) // 2

    def allocate(_: int) -> list[ctypes.Array[ctypes.c_char]]:
        return [ctypes.create_string_buffer(size) for _ in range(2)]

    def copy(pair: list[ctypes.Array[ctypes.c_char]]) -> None:
        ctypes.memmove(pair[0], pair[1], size)
        ctypes.memmove(pair[1], pair[0], size)

    with ThreadPoolExecutor(cores) as pool:
        pairs = list(pool.map(allocate, range(cores)))
        return 4 * size * cores / shortest(lambda: list(pool.map(copy, pairs)), clock)


def copy_on_gpu() -> float:
    driver = ctypes.CDLL("libcuda.so.1")

    def call(name: str, *arguments: object) -> None:
        if status := getattr(driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with status {status}")

    context, size = ctypes.c_void_p(), ctypes.c_size_t(2**30)
    source, target = ctypes.c_uint64(), ctypes.c_uint64()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)
    for buffer in source, target:
        call("cuMemAlloc_v2", ctypes.byref(buffer), size)

    def copy() -> None:
        call("cuMemcpyDtoD_v2", target, source, size)
        call("cuCtxSynchronize")

    return 2 * size.value / shortest(copy, time.perf_counter)


@functools.cache
def copy_rate(device: str, cores: int, clock: str) -> float:
    return float(subprocess.check_output([sys.executable, __file__, device, str(cores), clock]))


@functools.cache
def disk_rate(folder: Path) -> float:
    block, count = os.urandom(2**22), 64
    path = folder / "disk"
    start = time.perf_counter()
    with path.open("wb", buffering=0) as file:
        for _ in range(count):
            file.write(block)
        os.fsync(file.fileno())
    seconds = time.perf_counter() - start
    path.unlink()
    return count * len(block) / seconds


if __name__ == "__main__":
    device, cores, clock = sys.argv[1:]
    print(copy_on_gpu() if device == "cuda" else copy_on_cores(int(cores), CLOCKS[clock]))
