"""The window polls 300 pipes 10,000 times, as it would in 42 hours."""

from pathlib import Path

from measure import MB, Verdict
from window import generated_account, run_window

PIPES = 300
POLLS = 10_000


def polling(folder: Path, _runs: int) -> list[Verdict]:
    with generated_account(folder, "--pipes", str(PIPES)):
        figures = run_window(folder, "polling", POLLS)
    if figures["pipes"] != PIPES or figures["boards"] < POLLS / 2:
        raise RuntimeError(f"The board did not follow the polls: {figures}")
    grown = (figures["late"] - figures["early"]) / MB
    return [
        Verdict(
            "10,000 polls of 300 pipes",
            f"{figures['late'] / MB:.1f} MB, {grown:+.1f} MB",
            f"{figures['early'] / MB:.1f} MB (after 1,000)",
            "under 5 MB more",
            grown < 5,
        )
    ]
