"""The scoring calls against HMMER's released vector Forward, in one process."""

import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean, median

from workloads import Pair

ISAS = ("avx512", "avx2", "sse")

# algorithm/kernel/mode/hits/call, and its targets on each of ISAS.
TARGETS: dict[str, tuple[float | None, ...]] = {
    "forward/auto/local/multi/batch": (12, 6, 2.5),
    "forward/auto/swentry/multi/batch": (10, 5, 2),
    "forward/auto/local/multi/one": (7, 4, 2),
    "forward/auto/swentry/multi/one": (7, 4, 2),
    "forward/auto/glocal/multi/batch": (6, 3, 1),
    "forward/auto/local/single/batch": (6, 3, 1),
    "forward/auto/swentry/single/batch": (6, 3, 1),
    "forward/auto/global/single/batch": (3, 1.5, None),
    "forward/auto/glocal/multi/one": (3, 1.5, None),
    "forward/auto/local/single/one": (3, 1.5, None),
    "forward/auto/global/single/one": (3, 1.5, None),
    "forward/log/local/multi/batch": (1.5, 0.5, None),
    "forward/log/global/single/batch": (1.5, 0.5, None),
    "forward/log/local/multi/one": (1.5, 0.5, None),
    "backward/auto/local/multi/batch": (None, None, None),
    "backward/auto/local/multi/one": (None, None, None),
    "backward/auto/glocal/multi/batch": (None, None, None),
    "viterbi/auto/local/multi/batch": (None, None, None),
    "viterbi/auto/local/multi/one": (None, None, None),
}


@dataclass(frozen=True)
class Round:
    """One timing: cells a second, ours and HMMER's, and the share of tries given up."""

    ours: float
    theirs: float
    fallbacks: float

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs


# By case, then by model length.
Timings = dict[str, dict[int, list[Round]]]


def measure(program: Path, pairs: list[Pair], cases: list[str], rounds: int) -> Timings:
    timings: Timings = {case: defaultdict(list) for case in cases}
    for pair in pairs:
        command = [str(word) for word in (program, pair.profile, pair.sequences, rounds, *cases)]
        for line in subprocess.check_output(command, text=True).splitlines():
            case, *numbers = line.split("\t")
            timings[case][pair.nodes].append(Round(*map(float, numbers)))
    return timings


def target_of(case: str, workload: str) -> float | None:
    isa, rest = case.split("/", 1)
    target = TARGETS[rest][ISAS.index(isa)]
    kept = workload != "members" or "/local/multi" in case or "/swentry/multi" in case
    return target if kept or target is None else target / 2


def row(case: str, by_length: dict[int, list[Round]], workload: str) -> list[str]:
    ratios = [median(r.ratio for r in rounds) for rounds in by_length.values()]
    each_round = [geometric_mean(r.ratio for r in one) for one in zip(*by_length.values(), strict=True)]
    overall, target = geometric_mean(ratios), target_of(case, workload)
    missed = target is not None and (overall < target or min(ratios) < target / 2)
    return [
        case.split("/", 1)[1].replace("/auto", "").replace("/", " "),
        *(f"{ratio:.1f}" if ratio >= 2 else f"{ratio:.2f}" for ratio in ratios),
        f"**{overall:.2f}**",
        f"{min(each_round):.2f}-{max(each_round):.2f}",
        "" if target is None else f"{target:g}" + (", missed" if missed else ""),
        f"{mean(rounds[0].fallbacks for rounds in by_length.values()):.1%}",
    ]


def table(timings: Timings, workload: str) -> list[list[str]]:
    first = next(iter(timings.values()))
    peer = [f"{median(r.theirs for r in rounds) / 1e9:.2f}" for rounds in first.values()]
    return [
        ["Nodes", *map(str, first), "Mean", "Spread", "Target", "Redone"],
        ["HMMER, Gcells/s", *peer, "", "", "", ""],
        *(row(case, by_length, workload) for case, by_length in timings.items()),
    ]


def plot(timings: Timings, path: Path) -> None:
    """Draws speed against model length."""
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(8.5, 4.5), layout="constrained")
    shown = ("local/multi/batch", "local/multi/one", "glocal/multi/batch", "global/single/one")
    for case, by_length in timings.items():
        _, algorithm, kernel, rest = case.split("/", 3)
        if algorithm == "forward" and rest in shown:
            speeds = [median(r.ours for r in rounds) / 1e9 for rounds in by_length.values()]
            axes.loglog(list(by_length), speeds, "o-", label=f"{kernel}: {rest.replace('/', ' ')}")
    first = next(iter(timings.values()))
    peer = [median(r.theirs for r in rounds) / 1e9 for rounds in first.values()]
    axes.loglog(list(first), peer, "ks--", label="HMMER 3.3.2: local multi")
    axes.minorticks_off()
    axes.set_xticks(list(first), [str(nodes) for nodes in first])
    ticks = (0.5, 1, 2, 5, 10, 20)
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set(xlabel="Model length (nodes)", ylabel="Forward, Gcells/s")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)
