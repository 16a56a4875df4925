"""Inputs of six sizes, protein and DNA, from profiles that nothing was tuned on."""

import random
from dataclasses import dataclass
from pathlib import Path

from timing import seconds
from workloads import Workloads, fasta_records, read_text, residues_of


@dataclass(frozen=True)
class Size:
    name: str
    model: int  # 0, 1 or 2: the short, the usual or the long one.
    members: int
    unrelated: int
    profiles: int
    stretch: int = 1  # How many times its usual length a sequence has.


SIZES = (
    Size("Tiny", 0, 1, 0, 1),
    Size("Usual", 1, 50, 2000, 30),
    Size("10 x sequences", 1, 500, 20000, 30),
    Size("10 x length", 1, 50, 2000, 30, stretch=10),
    Size("100 x length", 1, 5, 200, 30, stretch=100),
    Size("10 x nodes", 2, 50, 2000, 300),
)


@dataclass(frozen=True)
class Input:
    size: Size
    profile: Path
    library: Path  # Pressed.
    family: Path  # Members of the profile's family, between flanks of real sequence.
    database: Path  # Those, among unrelated sequences.


class Corpus:
    """One alphabet's three models, library and unrelated sequences."""

    def __init__(self, work: Workloads, alphabet: str) -> None:
        self.work, self.alphabet = work, alphabet
        if alphabet == "protein":
            self.unrelated = [residues_of(record) for record in work.proteins]
            self.models = [work.profiles[name] for name in ("Ank", "Flavin_Reduct", "Pfam-B_1476")]
            self.library = list(work.profiles.values())[:300]
        else:
            genome = residues_of(fasta_records(work.data / "dna/genome.fa.gz")[0])
            self.unrelated = [genome[start : start + 300] for start in range(0, len(genome) - 300, 100)]
            self.models = [read_text(work.data / "old-formats/PSE.3c.hmm")]
            self.models += self.build([genome[:150], genome[1000:2500]])
            self.library = self.build([piece[: 60 + n % 200] for n, piece in enumerate(self.unrelated[:3000:10])])

    def build(self, pieces: list[str]) -> list[str]:
        """A profile of each piece of DNA."""
        rows = [f"# STOCKHOLM 1.0\n#=GF ID dna{n}\nrow {piece}\n//\n" for n, piece in enumerate(pieces)]
        built = self.work.scratch / "built.hmm"
        seconds(["hmmbuild", "--dna", built, self.work.write("built.sto", rows)])
        return [record + "//\n" for record in built.read_text().split("//\n")[:-1]]

    def input(self, size: Size) -> Input:
        generator = random.Random(1)
        stem = f"{self.alphabet}-{SIZES.index(size)}"

        def real(length: int | None = None) -> str:
            return "".join(piece[:length] for piece in generator.choices(self.unrelated, k=size.stretch))

        def fasta(suffix: str, sequences: list[str]) -> Path:
            return self.work.write(f"{stem}-{suffix}.fa", [f">s{n}\n{x}\n" for n, x in enumerate(sequences)])

        profile = self.work.write(f"{stem}.hmm", [self.models[size.model]])
        library = self.work.write(f"{stem}-library.hmm", self.library[: size.profiles])
        seconds(["hmmpress", library])
        flank = {0: 10, 1: 50 if size.stretch == 1 else 120, 2: 50}[size.model]
        cores = fasta_records(self.work.members(profile, size.members))
        family = [real(flank) + residues_of(core) + real(flank) for core in cores]
        database = family + [real() for _ in range(size.unrelated)]
        generator.shuffle(database)
        return Input(size, profile, library, fasta("family", family), fasta("database", database))
