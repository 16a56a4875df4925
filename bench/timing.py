"""Timing a command, and printing a table."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]

# Forward on every target, and little else.
FORWARD_ONLY = ["hmmsearch", "--cpu", "0", "--F1", "1", "--F2", "1", "--F3", "1e-300", "--nobias"]


def seconds(command: Command, output: Path = Path(os.devnull)) -> float:
    """One run. Its errors are shown only if it fails."""
    with output.open("wb") as file:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=False)
        taken = time.perf_counter() - start
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))}\n{done.stderr.decode()}")
    return taken


def fastest(command: Command, runs: int, output: Path = Path(os.devnull)) -> float:
    return min(seconds(command, output) for _ in range(runs))


def peak_megabytes(command: Command) -> float:
    """GNU time gives the child's own peak, where `wait4` would count this process's too."""
    timed: Command = ["/usr/bin/time", "-f", "%M", *command]
    return int(subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr) / 1024


def show(title: str, rows: list[list[str]]) -> None:
    """Prints Markdown. The first row has the headings."""
    print(f"### {title}\n")
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("|", " | ".join(row), "|")
    print(flush=True)
