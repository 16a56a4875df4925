#!/usr/bin/env python3
"""Compares `stripehmm train` with `mafft --auto` and `hmmbuild --enone`, on unseen members.

Both learn from the 1st, 3rd, ... sequences of a family, on one thread. The measure is the mean bit
score of the others under `hmmsearch --max --nonull2 -E 1e9`, with a missing one as 0.

The protein families are the envelopes that `hmmsearch --cut_ga` finds for each Pfam profile in the
proteomes. A hash of its name puts a family in the set `tuning`, on which the recipe's constants
were chosen, or in `held-out`. The sets `seeds` and `dna` are published seed alignments.
"""

import argparse
import json
import random
import statistics
import zlib
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

import timing
from workloads import fasta_records, read_text, residues_of

Family = list[str]

FEWEST_MEMBERS = 10
MOST_MEMBERS = 200


@dataclass
class Result:
    bits: float
    weakest_quarter: float
    seconds: float


def read_fasta(path: Path) -> dict[str, str]:
    return {record[1:].split()[0]: residues_of(record) for record in fasta_records(path)}


def read_stockholm(path: Path) -> Family:
    rows: dict[str, str] = defaultdict(str)
    for line in path.read_text().splitlines():
        if line and not line.startswith(("#", "//")):
            name, row = line.split()
            rows[name] += "".join(filter(str.isalpha, row)).upper()
    return list(rows.values())


def write_fasta(path: Path, family: Family) -> None:
    path.write_text("".join(f">s{n}\n{residues}\n" for n, residues in enumerate(family)))


def table_rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]


def pfam_families(data: Path, work: Path) -> dict[str, Family]:
    proteins = read_fasta(data / "proteins.fa.gz")
    domains = work / "domains.tbl"
    if not domains.exists():
        plain = work / "proteins.fa"
        plain.write_text(read_text(data / "proteins.fa.gz"))
        timing.seconds(["hmmsearch", "--cut_ga", "--domtblout", domains, data / "pfam.hmm.gz", plain])
    envelopes: dict[str, set[str]] = defaultdict(set)
    for row in table_rows(domains):
        envelopes[row[3]].add(proteins[row[0]][int(row[19]) - 1 : int(row[20])])
    return {
        name: random.Random(name).sample(sorted(members), min(len(members), MOST_MEMBERS))
        for name, members in sorted(envelopes.items())
        if len(members) >= FEWEST_MEMBERS
    }


def families_of(group: str, data: Path, work: Path) -> dict[str, Family]:
    if group == "seeds":
        paths = sorted((data / "seed-alignments").glob("*.sto"))
        return {f"{path.stem}-seed": read_stockholm(path) for path in paths}
    if group == "dna":
        names = ("Arthur1A", "MADE1")
        return {n: list(read_fasta(data / "dna" / f"{n}-copies.fa").values()) for n in names}
    return {
        name: family
        for name, family in pfam_families(data, work).items()
        if zlib.crc32(name.encode()) % 2 == (group == "held-out")
    }


def measure(profile: Path, unseen: Path, seconds: float) -> Result:
    table = profile.with_suffix(".tbl")
    options = ("--cpu", "0", "--max", "--nonull2", "-E", "1e9")
    timing.seconds(["hmmsearch", *options, "--tblout", table, profile, unseen])
    found = {row[0]: float(row[5]) for row in table_rows(table)}
    bits = sorted(found.get(name, 0.0) for name in read_fasta(unseen))
    return Result(statistics.mean(bits), statistics.mean(bits[: max(1, len(bits) // 4)]), seconds)


def peer_result(folder: Path, alphabet: str, reuse: bool) -> Result:
    saved = folder / "peer.json"
    if reuse and saved.exists():
        return Result(**json.loads(saved.read_text()))
    alignment, profile = folder / "peer.afa", folder / "peer.hmm"
    seconds = timing.seconds(["mafft", "--auto", folder / "seen.fa"], alignment)
    seconds += timing.seconds(["hmmbuild", "--cpu", "0", "--enone", alphabet, profile, alignment])
    result = measure(profile, folder / "unseen.fa", seconds)
    saved.write_text(json.dumps(asdict(result)))
    return result


def own_result(folder: Path, command: str) -> Result:
    profile = folder / "stripehmm.hmm"
    seconds = timing.seconds([command, "train", folder / "seen.fa", "-o", profile, "--threads", "1"])
    return measure(profile, folder / "unseen.fa", seconds)


def summarise(pairs: list[tuple[Result, Result]]) -> None:
    gains = [100 * (own.bits / peer.bits - 1) for own, peer in pairs]
    weak = [own.weakest_quarter - peer.weakest_quarter for own, peer in pairs]
    speed = [peer.seconds / own.seconds for own, peer in pairs]
    together = sum(peer.seconds for _, peer in pairs) / sum(own.seconds for own, _ in pairs)
    print(f"wins: {sum(gain > 0 for gain in gains)} of {len(pairs)}")
    print(f"mean gain: {statistics.mean(gains):+.2f}%; least {min(gains):+.2f}%")
    print(f"weakest quarter: {statistics.mean(weak):+.2f} bits; least {min(weak):+.2f}")
    print(f"speed: {together:.1f}x; median {statistics.median(speed):.1f}x; least {min(speed):.1f}x")


def time_schedules(command: str, data: Path, work: Path) -> None:
    """Times ten Baum-Welch iterations in each schedule, less a run of none."""
    kinases = work / "kinases.fa"
    write_fasta(kinases, pfam_families(data, work)["Pkinase"])
    timing.seconds([command, "train", kinases, "-o", work / "kinases.hmm"])
    cases = [
        (kinases, work / "kinases.hmm"),
        (data / "dna" / "Arthur1A-copies.fa", data / "dna" / "Arthur1A.hmm"),
    ]
    print("sequences\tschedule\tms_an_iteration\tover_joint")
    for sequences, start in cases:
        train: list[str | Path] = [command, "train", sequences, "--start", start, "--threads", "1"]
        train += ["-o", work / "trained.hmm"]
        setup = timing.fastest([*train, "--iterations", "0"], 3)
        joint = 0.0
        for schedule in ("joint", "shared-first", "conditional"):
            each = (timing.fastest([*train, "--iterations", "10", "--schedule", schedule], 3) - setup) / 10
            joint = joint or each
            print(f"{sequences.name}\t{schedule}\t{1000 * each:.1f}\t{each / joint:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the stripehmm command")
    parser.add_argument("data", type=Path, help="the folder of pfam.hmm.gz and proteins.fa.gz")
    parser.add_argument("work", type=Path, help="a folder for the families and profiles")
    parser.add_argument("--set", default="held-out", choices=["held-out", "tuning", "seeds", "dna"])
    parser.add_argument("--every", type=int, default=1, help="take every Nth family")
    parser.add_argument("--reuse-peer", action="store_true", help="keep the peer's last results")
    parser.add_argument("--schedules", action="store_true", help="time the schedules instead")
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    if args.schedules:
        time_schedules(args.command, args.data, args.work)
        return
    pairs = []
    print("family\tsequences\tbits\tpeer\tweakest_quarter\tpeer\tseconds\tpeer")
    for name, family in list(families_of(args.set, args.data, args.work).items())[:: args.every]:
        folder = args.work / name
        folder.mkdir(exist_ok=True)
        write_fasta(folder / "seen.fa", family[0::2])
        write_fasta(folder / "unseen.fa", family[1::2])
        peer = peer_result(folder, "--dna" if args.set == "dna" else "--amino", args.reuse_peer)
        own = own_result(folder, args.command)
        pairs.append((own, peer))
        print(
            f"{name}\t{len(family[0::2])}\t{own.bits:.1f}\t{peer.bits:.1f}"
            f"\t{own.weakest_quarter:.1f}\t{peer.weakest_quarter:.1f}"
            f"\t{own.seconds:.3f}\t{peer.seconds:.3f}"
        )
    summarise(pairs)


if __name__ == "__main__":
    main()
