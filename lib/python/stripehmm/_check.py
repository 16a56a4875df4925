from typing import Unpack

from . import _core
from ._options import CheckOptions, Table, split_reading, with_threads
from ._profiles import ProfilesLike, load, profile_source
from ._sequences import SequencesLike, one_part


def check(
    profiles: ProfilesLike | None = None, sequences: SequencesLike | None = None, **options: Unpack[CheckOptions]
) -> Table:
    """Holds every kernel to the scalar reference, on this CPU: on seeded hard cases, or on those given.

    There is a row for each kernel and mode. All is well if `table["passed"].all()`.
    """
    if profiles is None and sequences is None:
        return _core.check_hard_cases(with_threads(options))
    if profiles is None or sequences is None:
        raise TypeError("give both profiles and sequences, or neither")
    reading, rest = split_reading(with_threads(options))
    library = load(profile_source(profiles), rest)
    return one_part(sequences, reading, library.alphabet).run_here(lambda opened: _core.check(library, opened, rest))
