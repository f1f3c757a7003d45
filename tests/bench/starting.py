"""From starting the program to its first painted window, on an X server."""

import os
import subprocess
import time
from pathlib import Path
from statistics import median

from measure import BUILD, Verdict

STARTS_IN_RUN = 7


def first_paint(program: Path, environment: dict[str, str]) -> float:
    began = time.monotonic_ns()
    done = subprocess.run([program], env=environment, capture_output=True, check=True, timeout=60)
    return (int(done.stdout) - began) / 1e6


def start(folder: Path, runs: int) -> list[Verdict]:
    programs = [BUILD / "bin/pipewright", BUILD / "tests/empty-window"]
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            environment = os.environ | {
                "DISPLAY": f":{int(server.stdout.readline())}",
                "HOME": str(folder),
                "LD_PRELOAD": str(BUILD / "tests/bench/libfirst-paint.so"),
            }
            turns = [
                [first_paint(program, environment) for program in programs]
                for _ in range(1 + runs * STARTS_IN_RUN)
            ]
        finally:
            server.terminate()
    # The first turn fills the caches.
    ours, empty = (median(times) for times in zip(*turns[1:], strict=True))
    return [
        Verdict(
            "Start to first paint",
            f"{ours:.0f} ms, {ours / empty:.1f} times as long",
            f"{empty:.0f} ms (an empty `QMainWindow`)",
            "at most 2 times as long",
            ours <= 2 * empty,
        )
    ]
