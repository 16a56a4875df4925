"""Times every Python call on a tiny, a usual and a tenfold input, on one thread, beside pyhmmer where it has the call.

A cell has our time and, in brackets, pyhmmer's time over ours. Both sides hold their own objects unless a row says
otherwise, and their results are compared before they are timed.
"""

import argparse
import io
import pickle
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import pyhmmer
from pyhmmer.easel import SequenceFile
from pyhmmer.plan7 import HMMFile, OptimizedProfileBlock

import stripehmm as sh
from workloads import Workloads, fasta_records, read_text

Call = Callable[[], Any]
SECONDS_A_CELL = 0.15


@dataclass(frozen=True)
class Size:
    profiles: int
    sequences: int
    members: int
    copies: int


SIZES = {"Tiny": Size(1, 1, 1, 1), "Usual": Size(30, 2_500, 100, 3), "Tenfold": Size(300, 25_000, 1_000, 30)}


@dataclass(frozen=True)
class Row:
    ours: Call
    theirs: Call | None = None
    agree: Callable[[Any, Any], bool] = lambda ours, theirs: len(ours) == len(theirs)


def their_profiles(path: Path) -> list[Any]:
    with HMMFile(path) as file:
        profiles = list(file)
    return profiles


def their_sequences(path: Path, alphabet: Any) -> Any:
    with SequenceFile(path, digital=True, alphabet=alphabet) as file:
        return file.read_block()


def their_text(profiles: list[Any]) -> list[bytes]:
    files = [io.BytesIO() for _ in profiles]
    for profile, file in zip(profiles, files, strict=True):
        profile.write(file)
    return [file.getvalue() for file in files]


def their_scan(queries: Any, path: Path) -> list[Any]:
    with HMMFile(path) as file:
        found = list(pyhmmer.hmmscan(queries, file, cpus=1))
    return found


def same_hits(ours: sh.SearchResult, theirs: Iterable[Any]) -> bool:
    """Rounding may move one hit in a hundred across a threshold."""
    expected = sum(len(hits.reported) for hits in theirs)
    return abs(len(ours.hits["bits"]) - expected) <= expected // 100


def rows(inputs: Workloads, library: list[str], database: list[str], size: Size) -> dict[str, Row]:
    """The first profile stands for a single one. The sequences start with one of its members."""
    library_file = inputs.write("library.hmm", list(islice(cycle(library), size.profiles)))
    profiles, hmms = sh.read_profiles(library_file), their_profiles(library_file)
    profile, hmm = profiles[0], hmms[0]
    for n, each in enumerate(hmms):
        each.name = f"{each.name}.{n}"  # hmmpress needs names that differ.
        each.accession = None
    pressed = inputs.scratch / f"pressed-{profile.alphabet}-{size.profiles}.hmm"
    pressed.write_bytes(b"".join(their_text(hmms)))
    pyhmmer.hmmpress(hmms, pressed)
    with HMMFile(pressed) as file:
        optimised = OptimizedProfileBlock(hmm.alphabet, file.optimized_profiles())

    family = fasta_records(inputs.members(inputs.write("one.hmm", library[:1])))[: size.members]
    database = (family[:1] + database)[: size.sequences]
    parts = {"all": database, "family": family, "first": family[:1], "some": database[: size.members]}
    files = {name: inputs.write(f"{name}.fa", part) for name, part in parts.items()}
    own = {name: sh.read_sequences(path, profile.alphabet) for name, path in files.items()}
    peer = {name: their_sequences(path, hmm.alphabet) for name, path in files.items()}
    texts = [text for _, text in own["all"]]
    long = texts[0] * size.copies
    scorer = sh.Scorer(profile, threads=1)

    def search(queries: Any, targets: Any, their_queries: Any, their_targets: Any) -> Row:
        return Row(
            lambda: sh.search(queries, targets, threads=1),
            lambda: list(pyhmmer.hmmsearch(their_queries, their_targets, cpus=1)),
            same_hits,
        )

    def scan(targets: Any, part: str, theirs: Callable[[Any], Any]) -> Row:
        return Row(lambda: sh.scan(targets, own[part], threads=1), lambda: list(theirs(peer[part])), same_hits)

    def pickling(ours: Any, theirs: Any) -> Row:
        return Row(lambda: pickle.loads(pickle.dumps(ours)), lambda: pickle.loads(pickle.dumps(theirs)))

    return {
        "`read_profiles`": Row(lambda: sh.read_profiles(library_file, threads=1), lambda: their_profiles(library_file)),
        "`read_sequences`": Row(
            lambda: sh.read_sequences(files["all"], profile.alphabet),
            lambda: their_sequences(files["all"], hmm.alphabet),
        ),
        "`to_text`": Row(lambda: [each.to_text() for each in profiles], lambda: their_text(hmms)),
        "Pickling profiles": pickling(profiles, hmms),
        "Pickling sequences": pickling(own["all"], peer["all"]),
        "`search`, one profile": search(profile, own["all"], [hmm], peer["all"]),
        "`search`, given pyhmmer's objects": search(hmm, peer["all"], [hmm], peer["all"]),
        "`search` of members": search(profile, own["family"], [hmm], peer["family"]),
        "`scan` of one sequence": scan(profiles, "first", lambda x: pyhmmer.hmmscan(x, hmms, cpus=1)),
        "The same, from pressed files": scan(pressed, "first", lambda x: their_scan(x, pressed)),
        "The same, both prepared beforehand": scan(
            sh.PreparedLibrary(profiles), "first", lambda x: pyhmmer.hmmscan(x, optimised, cpus=1)
        ),
        "`scan` of many, up to 30 prepared profiles": scan(
            sh.PreparedLibrary(profiles[:30]), "some", lambda x: pyhmmer.hmmscan(x, optimised[:30], cpus=1)
        ),
        "`align`": Row(
            lambda: sh.align(profile, own["family"], threads=1)["aligned"],
            lambda: pyhmmer.hmmalign(hmm, peer["family"], cpus=1).names,
        ),
        "`score`": Row(lambda: sh.score(profile, own["all"], threads=1)),
        "`Scorer` for each profile": Row(lambda: [sh.Scorer(each) for each in profiles]),
        "`Scorer.score` in a loop": Row(lambda: [scorer.score(text) for text in texts]),
        "`score_batch` of `str`": Row(lambda: scorer.score_batch(texts)),
        "`decode`": Row(lambda: sh.decode(profile, long)),
        "`train` from a start": Row(lambda: sh.train(own["family"], start=profile, iterations=3, threads=1)),
        "`train` with no start": Row(lambda: sh.train(own["family"], threads=1)),
        "`check`": Row(lambda: sh.check(profile, [texts[0][:10]] * size.copies, threads=1)),
    }


def timed(call: Call) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def cell(name: str, row: Row) -> str:
    """The best of as many turns as there is time for, and of three at least: two may both touch fresh memory."""
    calls = [row.ours, row.theirs] if row.theirs else [row.ours]
    end = time.perf_counter() + SECONDS_A_CELL
    best, results = zip(*map(timed, calls), strict=True)
    if row.theirs and not row.agree(*results):
        raise SystemExit(f"{name}: the results differ")
    turns = 1
    while turns < 3 or time.perf_counter() < end:
        best = tuple(min(seconds, timed(call)[0]) for seconds, call in zip(best, calls, strict=True))
        turns += 1
    ours = float(f"{1e3 * best[0]:.3g}")
    return f"{ours:g}" + (f" ({best[1] / best[0]:.2f})" if row.theirs else "")


def real_inputs(inputs: Workloads) -> dict[str, tuple[list[str], list[str]]]:
    """Profiles and sequences by alphabet. No kernel was tuned on the first profile of either."""
    pfam = [record + "//\n" for record in read_text(inputs.data / "pfam.hmm.gz").split("//\n")[:-1]]
    amplicons = sh.train(inputs.data / "dna/hiv-env-amplicons.fa.gz").profile
    genome = sh.read_sequences(inputs.data / "dna/genome.fa.gz")[0][1]
    reads = [f">read{n}\n{genome[150 * n : 150 * n + 300]}\n" for n in range(SIZES["Tenfold"].sequences)]
    return {
        "Protein": ([inputs.profiles["IMS"], *pfam[1:]], inputs.proteins),
        "DNA": ([amplicons.to_text(), inputs.profiles["MADE1"], inputs.profiles["Arthur1A"]], reads),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("words", nargs="*", default=[""], help="time only the rows that have one of these")
    arguments = parser.parse_args()
    table: dict[str, list[str]] = {}
    header = ["Call, in ms"]
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Workloads(arguments.data, Path(scratch))
        for alphabet, (library, database) in real_inputs(inputs).items():
            for label, size in SIZES.items():
                header.append(f"{alphabet}, {label.lower()}")
                for name, row in rows(inputs, library, database, size).items():
                    if any(word in name for word in arguments.words):
                        table.setdefault(name, [name]).append(cell(name, row))
    for line in (header, ["---"] * len(header), *table.values()):
        print("|", " | ".join(line), "|")


if __name__ == "__main__":
    main()
