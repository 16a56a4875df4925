#!/usr/bin/env python3
"""Times the whole `stripehmm align` process beside `hmmalign`, and compares their columns.

Both write Stockholm on one thread. `domains` are the envelopes that `hmmsearch --cut_ga` finds in
the proteomes, `whole` the proteins that they lie in, and `unrelated` every tenth protein. A row is
`redone` if hmmalign aligns under half as many of its residues as stripehmm, as it does for repeats.
"""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import Command, fastest, seconds
from workloads import Workloads, residues_of

FAMILIES = "RRM_1 Acyl-CoA_dh_1 Pkinase ABC_tran adh_short".split()
FEWEST_RESIDUES = 300_000  # A smaller set is repeated, so that starting up is not what is timed.


def columns(alignment: Path) -> list[list[int]]:
    """For each residue of each row: 2k in match column k, and 2k + 1 in the insert after it."""
    rows: dict[str, str] = {}
    for line in alignment.read_text().splitlines():
        if line and not line.startswith(("#", "//")):
            name, text = line.split()
            rows[name] = rows.get(name, "") + text.replace(".", "")
    placed = []
    for text in rows.values():
        node, places = 0, []
        for letter in text:
            node += letter.isupper() or letter == "-"
            if letter != "-":
                places.append(2 * node + (not letter.isupper()))
        placed.append(places)
    return placed


def agreement(ours: Path, theirs: Path) -> str:
    pairs = list(zip(columns(ours), columns(theirs), strict=True))
    kept = [(a, b) for a, b in pairs if 2 * sum(~x & 1 for x in b) >= sum(~x & 1 for x in a)]
    shares = [statistics.fmean(x == y for a, b in rows for x, y in zip(a, b, strict=True)) for rows in (pairs, kept)]
    return f"{shares[0]:.3%}\t{len(pairs) - len(kept)}/{len(pairs)}\t{shares[1]:.3%}"


def cases(work: Workloads, families: list[str]) -> Iterator[tuple[str, Path, Path]]:
    def repeated(name: str, sequences: list[str]) -> Path:
        times = 1 + FEWEST_RESIDUES // sum(map(len, sequences))
        return work.write(name, [f">s{n}\n{x}\n" for n, x in enumerate(sequences * times)])

    proteins = {r[1:].split()[0]: residues_of(r) for r in work.proteins}
    database, table = work.write("database.fa", work.proteins), work.scratch / "domains.tbl"
    for family in families:
        profile = work.write("profile.hmm", [work.profiles[family]])
        if family == "16S_rRNA":
            yield family, profile, work.data / "dna/16S-genes.fa.gz"
            continue
        seconds(["hmmsearch", "--cut_ga", "--domtblout", table, profile, database])
        rows = [line.split() for line in table.read_text().splitlines() if line[0] != "#"]
        domains = [proteins[r[0]][int(r[19]) - 1 : int(r[20])] for r in rows]
        yield f"{family} domains", profile, repeated("domains.fa", domains)
        whole = [proteins[name] for name in dict.fromkeys(r[0] for r in rows)]
        yield f"{family} whole", profile, repeated("whole.fa", whole)
        if family == "Pkinase":
            yield f"{family} unrelated", profile, work.protein_sample("proteins")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the stripehmm command")
    parser.add_argument("data", type=Path, help="the folder of pfam.hmm.gz and proteins.fa.gz")
    parser.add_argument("--families", nargs="+", default=[*FAMILIES, "16S_rRNA"])
    parser.add_argument("--isa", nargs="+", default=["avx512", "avx2"])
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        work = Workloads(args.data, Path(folder))
        ours, theirs = work.scratch / "ours.sto", work.scratch / "theirs.sto"
        align: Command = [args.command, "align", "--threads", "1"]
        print("case", "hmmalign_s", *args.isa, "same_column", "redone", "same_in_rest", sep="\t")
        for name, profile, sequences in cases(work, args.families):
            runs: list[tuple[Command, Path]] = [(["hmmalign"], theirs)]
            runs += [([*align, "--isa", isa], ours) for isa in args.isa]
            rival, *own = (fastest([*command, profile, sequences], args.repeats, output) for command, output in runs)
            ratios = (f"{rival / taken:.1f}x" for taken in own)
            print(name, f"{rival:.2f}", *ratios, agreement(ours, theirs), sep="\t", flush=True)


if __name__ == "__main__":
    main()
