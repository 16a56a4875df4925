from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._options import ReadingOptions, ScoreOptions, ScorerOptions, Table, with_threads
from ._profiles import ProfilesLike, one_profile
from ._sequences import SequencesLike, one_part, residues_of
from ._tiles import run_tiles

if TYPE_CHECKING:
    from distributed import Client


def _text_of(sequence: object) -> str:
    residues = residues_of(sequence)
    return residues.decode(errors="surrogateescape") if isinstance(residues, bytes) else residues


class Scorer:
    """A profile that is prepared once, in one mode, for many calls. Threads may share it."""

    def __init__(self, profile: ProfilesLike, **options: Unpack[ScorerOptions]) -> None:
        self.profile = one_profile(profile)
        self._options = options
        self._prepared = _core.Scorer(self.profile, with_threads(options))

    def score(self, residues: object) -> float:
        """The bits of one sequence. A str is always residues here, and never a path."""
        return self._prepared.one(residues if type(residues) is str else _text_of(residues))

    def score_batch(self, sequences: SequencesLike, **reading: Unpack[ReadingOptions]) -> NDArray[np.float64]:
        """The bits of each sequence. One that `skip_bad` leaves out has no entry."""
        return one_part(sequences, dict(reading), self.profile.alphabet).run_here(self._prepared.batch)

    def __getstate__(self) -> tuple[_core.Profile, ScorerOptions]:
        return self.profile, self._options

    def __setstate__(self, state: tuple[_core.Profile, ScorerOptions]) -> None:
        Scorer.__init__(self, state[0], **state[1])


def _score_tile(library: _core.Library, sequences: _core.Input, options: dict[str, Any]) -> Table | None:
    return _core.score(library, sequences, options) if len(library) else None


def _join(arrays: list[NDArray[Any]], axis: int = 0) -> NDArray[Any]:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays, axis)


def score(
    profiles: ProfilesLike, sequences: SequencesLike, *, client: "Client | None" = None, **options: Unpack[ScoreOptions]
) -> Table:
    """Scores every sequence against every profile.

    The columns are `profile`, `sequence`, `length`, `log_prob` and `bits`, and with both strands
    `strand`. Rows come by profile, then by sequence, then by strand.
    """
    shares: dict[int, list[Table]] = {}
    for share, grid in run_tiles(_score_tile, profiles, sequences, options, client):
        if grid is not None:
            shares.setdefault(share, []).append(grid)
    profile_names = _join([grids[0]["profile"] for grids in shares.values()])
    sequence_names = _join([grid["sequence"] for grid in shares[0]])
    table = {
        "profile": np.repeat(profile_names, len(sequence_names)),
        "sequence": np.tile(sequence_names, len(profile_names)),
    }
    for column in ("length", "log_prob", "bits"):
        table[column] = _join([_join([grid[column] for grid in grids], 1) for grids in shares.values()]).ravel()
    if options.get("strand") == "both":
        table["strand"] = np.tile(np.array(["+", "-"], object), len(table["bits"]) // 2)
    return table
