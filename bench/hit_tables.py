"""Compares a --tblout or --domtblout table of stripehmm's with HMMER's.

Usage: hit_tables.py OURS THEIRS
"""

import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

Key = tuple[str, ...]
Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Which fields of a row name it, must be equal, and are scores in bits."""

    width: int
    key: tuple[int, ...]
    coordinates: tuple[int, ...]
    scores: tuple[int, ...]


TARGETS = Layout(18, key=(2, 3, 0), coordinates=tuple(range(11, 18)), scores=(5, 6, 8, 9))
DOMAINS = Layout(22, key=(3, 4, 0, 9), coordinates=tuple(range(15, 21)), scores=(7, 8, 13, 14))
AGREEING = ("identical", "last digit differs")


@dataclass
class Comparison:
    kinds: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)

    def share_agreeing(self) -> float:
        total = self.kinds.total()
        return sum(self.kinds[kind] for kind in AGREEING) / total if total else 1.0

    def __str__(self) -> str:
        kinds = ", ".join(f"{count} {kind}" for kind, count in self.kinds.most_common())
        return f"{self.share_agreeing():.3%} of {self.kinds.total()} rows agree: {kinds}"


def read_rows(path: Path) -> tuple[Layout, dict[Key, Row]]:
    lines = path.read_text(errors="replace").splitlines()
    layout = DOMAINS if "this domain" in lines[0] else TARGETS
    rows: dict[Key, Row] = {}
    repeats: Counter[Key] = Counter()
    for line in lines:
        if not line.startswith("#"):
            row = line.split()[: layout.width]
            key = tuple(row[n] for n in layout.key)
            repeats[key] += 1
            rows[(*key, str(repeats[key]))] = row
    return layout, rows


def kind_of_difference(layout: Layout, ours: Row | None, theirs: Row | None) -> str:
    if ours is None or theirs is None:
        return "only HMMER's" if ours is None else "only ours"
    if any(ours[n] != theirs[n] for n in layout.coordinates):
        return "coordinates or counts differ"
    if any(abs(float(ours[n]) - float(theirs[n])) > 0.1001 for n in layout.scores):
        return "scores differ"
    return "identical" if ours == theirs else "last digit differs"


def compare(our_path: Path, their_path: Path) -> Comparison:
    layout, ours = read_rows(our_path)
    _, theirs = read_rows(their_path)
    result = Comparison()
    for key in theirs | ours:
        kind = kind_of_difference(layout, ours.get(key), theirs.get(key))
        result.kinds[kind] += 1
        if kind not in AGREEING:
            for name, rows in (("ours ", ours), ("HMMER", theirs)):
                result.examples.append(f"  {name} {' '.join(rows.get(key, ['none']))}")
    return result


if __name__ == "__main__":
    comparison = compare(Path(sys.argv[1]), Path(sys.argv[2]))
    print(comparison, *comparison.examples, sep="\n")
