#!/usr/bin/env python3
"""Times the whole `stripehmm score` process beside HMMER's, and on two threads beside one."""

import argparse
import gzip
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]

# Forward on every target, and little else.
FORWARD_ONLY = ["hmmsearch", "--cpu", "0", "--F1", "1", "--F2", "1", "--F3", "1e-300", "--nobias"]


@dataclass
class Case:
    name: str
    target: float | None
    ours: Command
    rival: Command


def cases(program: Path, data: Path, folder: Path) -> Iterator[Case]:
    def save(name: str, parts: list[bytes]) -> Path:
        (folder / name).write_bytes(b"".join(parts))
        return folder / name

    def score(profiles: Path, sequences: Path, options: str = "", threads: int = 1) -> Command:
        return [program, "score", profiles, sequences, "--threads", str(threads), *options.split()]

    def two_threads(name: str, profiles: Path, sequences: Path) -> Case:
        ours = score(profiles, sequences, threads=2)
        return Case(f"two threads: {name}", 1.8, ours, score(profiles, sequences))

    packed_library, packed_proteins = data / "pfam.hmm.gz", data / "proteins.fa.gz"
    texts = gzip.decompress(packed_library.read_bytes()).split(b"\n//\n")[:-1]
    profiles = [text + b"\n//\n" for text in texts]
    records = [b">" + r + b"\n" for r in gzip.decompress(packed_proteins.read_bytes())[1:].split(b"\n>")]
    library, proteins = save("library.hmm", profiles), save("proteins.fa", records)
    dozen, sample = save("dozen.hmm", profiles[::26]), save("3000.fa", records[::9][:3000])
    one = save("one.hmm", [p for p in profiles if b"NAME  Pkinase\n" in p])
    protein, few = save("1.fa", records[5:6]), save("30.fa", records[::1000])

    for options, target in (
        ("", 10),
        ("--mode swentry", 8),
        ("--mode glocal", 6),
        ("--kernel log", 1.5),
    ):
        name = f"hmmsearch: 12 profiles, 3,000 proteins {options}"
        yield Case(name, target, score(dozen, sample, options), [*FORWARD_ONLY, dozen, sample])
    for options, target in (("", 5), ("--mode swentry", 4), ("--mode glocal", 3), ("--kernel log", 0.5)):
        name = f"hmmsearch: the same with --isa avx2 {options}"
        yield Case(name, target, score(dozen, sample, f"--isa avx2 {options}"), [*FORWARD_ONLY, dozen, sample])
    dna = data / "dna/Arthur1A.hmm"
    genes = save("genes.fa", [gzip.decompress((data / "dna/16S-genes.fa.gz").read_bytes())] * 10)
    yield Case("hmmsearch: 1 DNA profile, 3,000 genes", 10, score(dna, genes), [*FORWARD_ONLY, dna, genes])
    yield Case(
        "hmmsearch: 309 profiles, 1 protein",
        None,
        score(library, protein),
        [*FORWARD_ONLY, library, protein],
    )
    # With no sequences, `score` reads each profile and sets its mode.
    nothing = save("0.fa", [])
    for name, path in (("plain", library), ("gzip", packed_library)):
        yield Case(f"hmmstat: reading 309 profiles, {name}", 3, score(path, nothing), ["hmmstat", path])
    yield two_threads("1 profile, 29,528 proteins", one, proteins)
    yield two_threads("1 profile, 29,528 proteins, gzip", one, packed_proteins)
    yield two_threads("309 profiles, 30 proteins", library, few)
    yield two_threads("309 profiles, 30 proteins, gzip", packed_library, few)
    yield two_threads("309 profiles, 1 protein", library, protein)
    yield two_threads("12 profiles, 3,000 proteins", dozen, sample)


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the stripehmm command")
    parser.add_argument("data", type=Path, help="the folder of pfam.hmm.gz and proteins.fa.gz")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="run the cases whose name has this")
    arguments = parser.parse_args()

    print("| Against | Ours, s | Theirs, s | Ratio | Spread | Target |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(arguments.program.resolve(), arguments.data, Path(folder)):
            if arguments.only not in case.name:
                continue
            pairs = [(seconds(case.ours), seconds(case.rival)) for _ in range(arguments.runs)]
            ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
            ratios = [rival / own for own, rival in pairs]
            print(
                f"| {case.name.strip()} | {ours:.3f} | {theirs:.3f} | {statistics.median(ratios):.2f} "
                f"| {min(ratios):.2f}-{max(ratios):.2f} | {case.target or ''} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
