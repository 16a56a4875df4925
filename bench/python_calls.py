"""Times scoring from Python beside the same calls in C++, on one thread."""

import argparse
import subprocess
import tempfile
import timeit
from pathlib import Path

import stripehmm as sh
from workloads import Pair, Workloads

ROUNDS = 3


def compare(peer: Path, pair: Pair) -> str:
    scorer = sh.Scorer(pair.profile, threads=1)
    encoded = sh.read_sequences(pair.sequences, scorer.profile.alphabet)
    texts = [text for _, text in encoded]
    calls = (
        lambda: scorer.score_batch(encoded),
        lambda: scorer.score_batch(texts),
        lambda: [scorer.score(text) for text in texts],
    )
    ours, theirs = [], []
    for _ in range(ROUNDS):
        theirs.append([float(word) for word in subprocess.check_output([peer, pair.profile, pair.sequences]).split()])
        ours.append([min(timeit.repeat(call, number=1, repeat=5)) for call in calls])
    python, cpp = ([min(column) for column in zip(*rounds, strict=True)] for rounds in (ours, theirs))
    added = 1e6 * (python[2] - cpp[2]) / len(texts)
    return f"| {pair.nodes} | {1e3 * cpp[0]:.1f} | {cpp[0] / python[0]:.0%} | {cpp[1] / python[1]:.0%} | {added:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the program bench_calls")
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    print("| Nodes | C++ batch, ms | Encoded batch | Batch of `str` | A single call adds, µs |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for pair in Workloads(arguments.data, Path(scratch)).pairs("unseen")[:5]:
            print(compare(arguments.peer, pair))


if __name__ == "__main__":
    main()
