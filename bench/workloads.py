"""The real profiles and sequences that scoring is timed on."""

import gzip
import subprocess
from dataclasses import dataclass
from pathlib import Path

# About 35, 70, 150, 260, 400, 1,100 and 2,400 nodes. The kernels were tuned on the first set alone.
TUNED = "Subtilosin_A RRM_1 Acyl-CoA_dh_1 Pkinase Cu_amine_oxid TIGR01408 Pfam-B_3055".split()
UNSEEN = "WD40 SPASM IMS AAA_11 2HCT Orbi_VP1 Arena_RNA_pol".split()
DNA = "MADE1 5S_rRNA Arthur1A 16S_rRNA".split()
PROFILE_FILES = "pfam.hmm.gz old-formats/pfam-b-long.3b.hmm.gz dna/MADE1.hmm dna/Arthur1A.hmm dna/rrna.hmm.gz".split()
NAMES = ("proteins", "members", "dna", "unseen")


@dataclass(frozen=True)
class Pair:
    """One profile and the sequences to score against it."""

    nodes: int
    profile: Path
    sequences: Path


def read_text(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()


def header_value(record: str, tag: str) -> str:
    return record.split(f"\n{tag} ", 1)[1].split(None, 1)[0]


def fasta_records(path: Path) -> list[str]:
    return [">" + record + "\n" for record in read_text(path).strip()[1:].split("\n>")]


def residues_of(record: str) -> str:
    return "".join(record.splitlines()[1:])


class Workloads:
    """Cuts inputs from the data folder into a scratch folder."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self.scratch = scratch
        self.profiles = {
            header_value(record, "NAME"): record + "//\n"
            for file in PROFILE_FILES
            for record in read_text(data / file).split("//\n")[:-1]
        }
        self.proteins = fasta_records(data / "proteins.fa.gz")

    def write(self, name: str, parts: list[str]) -> Path:
        path = self.scratch / name
        path.write_text("".join(parts))
        return path

    def pairs(self, workload: str) -> list[Pair]:
        names = {"dna": DNA, "unseen": UNSEEN}.get(workload, TUNED)
        shared = self.genome_pieces() if workload == "dna" else self.protein_sample(workload)
        pairs = []
        for name in names:
            profile = self.write(f"{name}.hmm", [self.profiles[name]])
            sequences = self.members(profile) if workload == "members" else shared
            pairs.append(Pair(int(header_value(self.profiles[name], "LENG")), profile, sequences))
        return pairs

    def protein_sample(self, workload: str) -> Path:
        return self.write(f"{workload}.fa", self.proteins[5 if workload == "unseen" else 0 :: 10])

    def genome_pieces(self) -> Path:
        """Real DNA, cut to the uneven lengths of the proteins."""
        genome = residues_of(fasta_records(self.data / "dna/genome.fa.gz")[0])
        pieces, start = [], 0
        for n, protein in enumerate(self.proteins[::10]):
            length = len(residues_of(protein))
            pieces.append(f">piece{n}\n{genome[start : start + length]}\n")
            start += length
        return self.write("pieces.fa", pieces)

    def members(self, profile: Path, count: int = 1000) -> Path:
        """Whole members of the family, drawn from its profile."""
        path = profile.with_suffix(".members.fa")
        subprocess.run(["hmmemit", "-N", str(count), "--seed", "1", "-o", path, profile], check=True)
        return path
