"""The window opens on 2,000 pipes, whose statuses cost what is reported of Snowflake."""

from pathlib import Path
from statistics import median

from measure import Verdict
from window import generated_account, run_window

PIPES = 2000
# Longer than the slowest pace of polling, so that every pipe is read again.
IDLE_SECONDS = 360


def look(folder: Path, idle_seconds: int) -> dict[str, float]:
    times = run_window(folder, "board", idle_seconds)
    if times["pipes"] != PIPES:
        raise RuntimeError(f"The board showed {times['pipes']} pipes.")
    return times


def board(folder: Path, runs: int) -> list[Verdict]:
    costs = ["--statement-cost", "70", "--status-cost", "25"]
    with generated_account(folder, "--pipes", str(PIPES), *costs):
        looks = [look(folder, IDLE_SECONDS if run == 0 else 0) for run in range(runs)]
    names, listing, everything, one_call_each = (
        median(times[key] for times in looks) for key in ["names", "listing", "all", "oneCallEach"]
    )
    visible = median(times["visible"] - times["names"] for times in looks)
    gain = one_call_each / everything
    load = looks[0]["idleLoad"]
    return [
        Verdict(
            "2,000 pipes: names",
            f"{names:.2f} s",
            f"{listing:.2f} s (the statement alone)",
            "before any state",
            all(times["statesWithNames"] == 0 for times in looks),
        ),
        Verdict(
            "2,000 pipes: visible states", f"{visible:.2f} s more", "none", "1 s more", visible <= 1
        ),
        Verdict(
            "2,000 pipes: all states",
            f"{everything:.2f} s, {gain:.1f} times sooner",
            f"{one_call_each:.2f} s (a call for each pipe)",
            "3 times sooner",
            gain >= 3,
        ),
        Verdict("2,000 pipes: polling", f"{load:.1%} of a core", "none", "under 2%", load < 0.02),
    ]
