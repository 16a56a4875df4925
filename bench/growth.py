"""How the time and memory of `stripehmm score` grow with the model and with the targets."""

import subprocess
import time
from pathlib import Path

from workloads import Workloads, header_value


def run(program: Path, profile: Path, sequences: Path, mode: str) -> tuple[float, float]:
    """Returns seconds, and peak memory in MB. GNU time gives the child's own peak."""
    command = ["/usr/bin/time", "-f", "%M", str(program), "score", str(profile), str(sequences)]
    start = time.perf_counter()
    done = subprocess.run(
        [*command, "--threads", "1", "--mode", mode],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return time.perf_counter() - start, int(done.stderr) / 1024


def table(program: Path, inputs: Workloads) -> list[list[str]]:
    proteins = ["".join(record.splitlines()[1:]) for record in inputs.proteins]
    rows = [["Mode", "Nodes", "Mean length", "Seconds", "Gcells/s", "Peak MB"]]
    for mode in ("local", "glocal"):
        for name, joined in (("Pkinase", 1), ("Pfam-B_3055", 1), ("Pkinase", 10)):
            targets = ["".join(proteins[n : n + joined]) for n in range(0, len(proteins), 10)]
            seconds, peak = run(
                program,
                inputs.write("growth.hmm", [inputs.profiles[name]]),
                inputs.write("growth.fa", [f">target\n{target}\n" for target in targets]),
                mode,
            )
            nodes = int(header_value(inputs.profiles[name], "LENG"))
            residues = sum(map(len, targets))
            speed = nodes * residues / seconds / 1e9
            figures = f"{nodes} {residues // len(targets)} {seconds:.3f} {speed:.1f} {peak:.0f}"
            rows.append([mode, *figures.split()])
    return rows
