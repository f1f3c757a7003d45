"""Runs the real window against a sandbox of generated pipes and loads."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measure import BUILD, run_process

Figures = dict[str, Any]


@contextmanager
def generated_account(folder: Path, *options: str) -> Iterator[None]:
    command = ["pipewright-sandbox", "--dir", str(folder), "--empty", "--exit-with-stdin", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        assert b"ready" in server.stdout.readline()
        yield


def run_window(folder: Path, benchmark: str, size: int) -> Figures:
    environment = {"SNOWFLAKE_HOME": str(folder), "QT_QPA_PLATFORM": "offscreen"}
    command = [str(BUILD / "tests/window-bench"), benchmark, str(size)]
    return dict(json.loads(run_process(command, environment).output))
