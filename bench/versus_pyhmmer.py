"""Times `stripehmm.search` beside `pyhmmer.hmmsearch`, on one thread, and compares their hits."""

import argparse
import time
from importlib.metadata import version
from pathlib import Path

import pyhmmer

import stripehmm as sh


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth profile")
    arguments = parser.parse_args()
    with pyhmmer.plan7.HMMFile(arguments.data / "pfam.hmm.gz") as file:
        profiles = list(file)[:: arguments.every]
    with pyhmmer.easel.SequenceFile(arguments.data / "proteins.fa.gz", digital=True) as database:
        sequences = database.read_block()

    start = time.perf_counter()
    found = list(pyhmmer.hmmsearch(profiles, sequences, cpus=1))
    theirs = time.perf_counter() - start
    expected = {(n, hit.name) for n, hits in enumerate(found) for hit in hits.reported}
    print(f"pyhmmer {version('pyhmmer')}: {theirs:.2f} s, {len(expected)} hits")

    own = sh.read_profiles(profiles), sh.read_sequences(sequences)
    for label, inputs in (("its own objects", own), ("pyhmmer's objects", (profiles, sequences))):
        start = time.perf_counter()
        hits = sh.search(*inputs, threads=1).hits
        ours = time.perf_counter() - start
        differing = expected ^ set(zip(hits["profile_index"].tolist(), hits["sequence"], strict=True))
        print(f"stripehmm, {label}: {ours:.2f} s, ratio {theirs / ours:.2f}, {len(differing)} hits differ")


if __name__ == "__main__":
    main()
