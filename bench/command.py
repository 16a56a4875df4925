"""The whole `stripehmm score` process beside HMMER's, and on two threads beside one."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import FORWARD_ONLY, Command, seconds
from workloads import Workloads, read_text


@dataclass
class Case:
    name: str
    target: float | None
    ours: Command
    rival: Command


def cases(program: Path, work: Workloads) -> Iterator[Case]:
    data, save = work.data, work.write

    def score(profiles: Path, sequences: Path, options: str = "", threads: int = 1) -> Command:
        return [program, "score", profiles, sequences, "--threads", str(threads), *options.split()]

    def two_threads(name: str, profiles: Path, sequences: Path) -> Case:
        ours = score(profiles, sequences, threads=2)
        return Case(f"two threads: {name}", 1.8, ours, score(profiles, sequences))

    packed_library, packed_proteins = data / "pfam.hmm.gz", data / "proteins.fa.gz"
    profiles = [text + "//\n" for text in read_text(packed_library).split("//\n")[:-1]]
    records = work.proteins
    library, proteins = save("library.hmm", profiles), save("proteins.fa", records)
    dozen, sample = save("dozen.hmm", profiles[::26]), save("3000.fa", records[::9][:3000])
    one = save("one.hmm", [work.profiles["Pkinase"]])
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
    genes = save("genes.fa", [read_text(data / "dna/16S-genes.fa.gz")] * 10)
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


def table(program: Path, work: Workloads, only: str, runs: int) -> list[list[str]]:
    rows = [["Against", "Ours, s", "Theirs, s", "Ratio", "Spread", "Target"]]
    for case in (case for case in cases(program, work) if only in case.name):
        pairs = [(seconds(case.ours), seconds(case.rival)) for _ in range(runs)]
        medians = (f"{statistics.median(times):.3f}" for times in zip(*pairs, strict=True))
        ratios = [rival / own for own, rival in pairs]
        spread = f"{min(ratios):.2f}-{max(ratios):.2f}"
        rows.append([case.name.strip(), *medians, f"{statistics.median(ratios):.2f}", spread, str(case.target or "")])
    return rows
