from dataclasses import dataclass, field
from typing import Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._options import AlignOptions, DecodeOptions, Table, split_reading, with_threads
from ._profiles import ProfilesLike, one_profile
from ._sequences import SequencesLike, one_part


@dataclass(frozen=True, eq=False)
class Decoding:
    """The posteriors of one sequence. They are zero if the model cannot emit it."""

    profile: str
    sequence: str
    log_prob: float
    bits: float
    match: NDArray[np.float32] | None = field(repr=False)
    """[i - 1, k - 1]: that the match state of node k emits residue i. None with `states=False`."""
    insert: NDArray[np.float32] | None = field(repr=False)
    residues: Table = field(repr=False)
    """For each residue: that a flank emits it, or a hit, and that it begins or ends a hit."""
    nodes: Table = field(repr=False)
    """For each node: how often it is used, and how often a hit enters or leaves there."""
    path: Table = field(repr=False)
    """The steps of the path that `align` takes."""


def decode(profile: ProfilesLike, sequence: SequencesLike, **options: Unpack[DecodeOptions]) -> Decoding:
    """Decodes one sequence, by default with a single hit."""
    reading, rest = split_reading(options)
    model = one_profile(profile)
    part = one_part(sequence, reading, model.alphabet)
    return Decoding(**part.run_here(lambda opened: _core.decode(model, opened, rest)))


def align_text(
    profile: ProfilesLike,
    sequences: SequencesLike,
    format: Literal["stockholm", "a2m", "a3m", "afa", "pfam"] = "stockholm",
    **options: Unpack[AlignOptions],
) -> str:
    """Aligns sequences to a profile, and gives the text of a file."""
    reading, rest = split_reading(with_threads({**options, "format": format}))
    model = one_profile(profile)
    return one_part(sequences, reading, model.alphabet).run_here(lambda opened: _core.align(model, opened, rest))


def align(profile: ProfilesLike, sequences: SequencesLike, **options: Unpack[AlignOptions]) -> Table:
    """Aligns sequences to a profile. The columns are `sequence` and `aligned`.

    The rows are equally long. Match columns have upper case or `-`, and the rest lower case or `.`.
    """
    records = [text.partition("\n") for text in ("\n" + align_text(profile, sequences, "afa", **options)).split("\n>")]
    return {
        "sequence": np.array([header.partition(" ")[0] for header, _, _ in records[1:]], object),
        "aligned": np.array([row.replace("\n", "") for _, _, row in records[1:]], object),
    }
