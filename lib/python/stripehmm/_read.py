from typing import Unpack

from ._core import Profile, Sequences
from ._options import Alphabet, ReadingOptions, with_threads
from ._profiles import ProfilesLike, load, one_profile, profile_source
from ._sequences import SequencesLike, parts_of, read_parts, warn


def read_profile(source: ProfilesLike) -> Profile:
    """The only profile of a file or a text, or a copy of pyhmmer's."""
    return one_profile(source)


def read_profiles(source: ProfilesLike, *, threads: int | None = None) -> list[Profile]:
    """Every profile of a file, of a text or of several."""
    return load(profile_source(source), with_threads({"threads": threads})).profiles()


def read_sequences(
    source: SequencesLike, alphabet: Alphabet | None = None, **options: Unpack[ReadingOptions]
) -> Sequences:
    """Encodes sequences once, for many calls. With no alphabet, it is guessed."""
    sequences, messages = read_parts(parts_of(source, dict(options)), alphabet)
    warn(messages)
    return sequences
