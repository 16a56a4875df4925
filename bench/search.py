"""Times `stripehmm search` and `scan` beside HMMER's programs, and compares their tables.

Usage: search.py STRIPEHMM PROFILES PROTEINS [PART ...]

PROFILES and PROTEINS may be gzip. Both programs get plain copies, which is HMMER's faster case.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from hit_tables import compare
from timing import fastest, peak_megabytes
from workloads import fasta_records, read_text, residues_of

PROTEOME = 4401
HMMER_ALONE = ("--cpu", "0")


def run(*command: str, repeats: int = 1) -> float:
    return fastest(command, repeats)


def tables(name: str) -> tuple[str, ...]:
    return ("--tblout", f"{name}.tbl", "--domtblout", f"{name}.dom")


def side_by_side(program: str, job: str, *arguments: str, isas: tuple[str, ...] = ("",)) -> None:
    theirs = run(f"hmm{job}", *HMMER_ALONE, *tables("theirs"), *arguments)
    for isa in isas:
        forced = ("--isa", isa) if isa else ()
        ours = run(program, job, *forced, "--cpu", "1", *tables("ours"), *arguments)
        print(f"{job} {' '.join((*forced, *arguments))}: {ours:.2f} s, HMMER {theirs:.2f} s, ratio {theirs / ours:.2f}")
        for suffix in ("tbl", "dom"):
            print(f"  {suffix}: {compare(Path(f'ours.{suffix}'), Path(f'theirs.{suffix}'))}")


def search(program: str) -> None:
    flags = Path("/proc/cpuinfo").read_text()
    isas = ("", "avx2") if "avx512bw" in flags else ("",)
    side_by_side(program, "search", "lib.hmm", "all.fa", isas=isas)


def cutoffs(program: str) -> None:
    side_by_side(program, "search", "--cut_ga", "lib.hmm", "all.fa")


def scan(program: str) -> None:
    run("hmmpress", "-f", "lib.hmm")
    side_by_side(program, "scan", "lib.hmm", "proteome.fa")
    side_by_side(program, "scan", "--cut_ga", "lib.hmm", "proteome.fa")
    sample = fasta_records(Path("proteome.fa"))[::100]
    for options in ((), ("--cpu", "1"), HMMER_ALONE):
        totals = [0.0, 0.0]
        for record in sample:
            Path("one.fa").write_text(record)
            for n, command in enumerate(((program, "scan"), ("hmmscan",))):
                totals[n] += run(*command, *options, "lib.hmm", "one.fa", repeats=3)
        ours, theirs = (1000 * total / len(sample) for total in totals)
        print(f"scan {' '.join(options)}, one protein: {ours:.1f} ms, HMMER {theirs:.1f} ms, ratio {theirs / ours:.2f}")


def threads(program: str) -> None:
    profiles = Path("lib.hmm").read_text().split("\n//\n")[:-1]
    Path("one.hmm").write_text(sorted(profiles, key=len)[len(profiles) // 2] + "\n//\n")
    write_tenfold()
    for library, database, repeats in (
        ("lib.hmm", "all.fa", 1),
        ("one.hmm", "all.fa", 20),
        ("one.hmm", "tenfold.fa", 5),
    ):
        one, two = (
            run(program, "search", "--cpu", n, "-o", f"{n}.out", library, database, repeats=repeats) for n in "12"
        )
        same = Path("1.out").read_bytes() == Path("2.out").read_bytes()
        print(
            f"{library} {database}: one thread {one:.3f} s, two {two:.3f} s, ratio {one / two:.2f}, same output: {same}"
        )
        if library == "one.hmm":
            theirs = run("hmmsearch", *HMMER_ALONE, library, database, repeats=2)
            print(f"  HMMER on one thread {theirs:.3f} s, ratio {theirs / one:.2f}")


def write_tenfold() -> None:
    with Path("tenfold.fa").open("wb") as tenfold:
        tenfold.writelines([Path("all.fa").read_bytes()] * 10)


def memory(program: str) -> None:
    write_tenfold()
    for database in ("all.fa", "tenfold.fa"):
        print(f"{database}: {peak_megabytes([program, 'search', 'lib.hmm', database]):.0f} MB with its hits")


def evalues(program: str) -> None:
    """Counts hits among shuffled proteins, with the default filters and with looser ones."""
    generator = random.Random(2)
    with Path("shuffled.fa").open("w") as shuffled:
        for number, record in enumerate(fasta_records(Path("all.fa"))):
            residues = list(residues_of(record))
            generator.shuffle(residues)
            shuffled.write(f">{number}\n{''.join(residues)}\n")
    profiles = Path("lib.hmm").read_text().count("\n//")
    for mode in ("glocal", "swentry"):
        for filters in ((), ("--F1", "0.1", "--F2", "0.02", "--F3", "0.002")):
            run(program, "search", "--mode", mode, *filters, *tables("s"), "lib.hmm", "shuffled.fa")
            lines = Path("s.tbl").read_text().splitlines()
            found = [float(line.split()[4]) for line in lines if not line.startswith("#")]
            counts = (
                f"E <= {limit}: {sum(e <= limit for e in found)} of {profiles * limit:.4g}"
                for limit in (0.01, 0.1, 1, 10)
            )
            print(f"{mode}, {'loose' if filters else 'default'} filters: {', '.join(counts)}")


def main() -> None:
    parts: dict[str, Callable[[str], None]] = {
        part.__name__: part for part in (search, cutoffs, scan, threads, memory, evalues)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("stripehmm", "profiles", "proteins"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("parts", nargs="*", help=f"Of {', '.join(parts)}. Default: all")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for source, name in ((arguments.profiles, "lib.hmm"), (arguments.proteins, "all.fa")):
            Path(name).write_text(read_text(source))
        Path("proteome.fa").write_text("".join(fasta_records(Path("all.fa"))[:PROTEOME]))
        for name in arguments.parts or parts:
            parts[name](str(arguments.stripehmm))


if __name__ == "__main__":
    main()
