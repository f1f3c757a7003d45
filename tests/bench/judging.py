"""Verdicts on a million files, once their listing and history have arrived."""

from pathlib import Path
from statistics import median

from measure import BUILD, Verdict, run_process

PROGRAM = BUILD / "tests/verdict-bench"


def seconds(files: int, runs: int) -> float:
    return median(float(run_process([str(PROGRAM), str(files)], {}).output) for _ in range(runs))


def verdicts(_folder: Path, runs: int) -> list[Verdict]:
    few, many = seconds(100_000, runs), seconds(1_000_000, runs)
    return [
        Verdict(
            "Verdicts on 1 million files",
            f"{many:.2f} s, {many / few:.1f} times as long",
            f"{few:.2f} s (100,000 files)",
            "under 3 s, and at most 15 times as long",
            many < 3 and many <= 15 * few,
        )
    ]
