"""Turns the profiles that users hold into what the library reads."""

import io
import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from ._core import Error, Library, Profile, Source, prepare
from ._options import LibraryOptions, with_threads
from ._sources import file_source, has_lines, text_source

# Other packages' objects are known by their attributes, so that none of those is imported.
ProfilesLike = str | bytes | os.PathLike[str] | Profile | Iterable[Any] | object


class PreparedLibrary:
    """Profiles that are prepared once, for many calls of `scan` and `search`. Threads may share it.

    Those calls take its options from it, and refuse another mode, `F1` or `isa`. `threads` is not kept.
    """

    def __init__(self, profiles: ProfilesLike, **options: Unpack[LibraryOptions]) -> None:
        if others := options.keys() - LibraryOptions.__optional_keys__:
            raise TypeError(f"a PreparedLibrary has no option {min(others)!r}: give a search's own to scan or search")
        given = with_threads(options)
        self._library = prepare(load(profile_source(profiles), given), given)
        self._options = {name: value for name, value in given.items() if name != "threads"}

    def __len__(self) -> int:
        return len(self._library)

    def __repr__(self) -> str:
        return f"<PreparedLibrary: {len(self)} profiles, {self._library.alphabet}>"

    def __getstate__(self) -> tuple[Library, dict[str, Any]]:
        return self._library, self._options

    def __setstate__(self, state: tuple[Library, dict[str, Any]]) -> None:
        self._library, self._options = prepare(state[0], with_threads(state[1])), state[1]


def unwrap_prepared(profiles: Any, options: Mapping[str, Any]) -> tuple[Any, Mapping[str, Any]]:
    """A PreparedLibrary's options stand in for those that are absent or None."""
    if not isinstance(profiles, PreparedLibrary):
        return profiles, options
    own = {name: value for name, value in profiles._options.items() if options.get(name) is None}
    return profiles._library, {**options, **own}


def profile_source(profiles: Any) -> Source | Library:
    """A file is not read yet, so that workers can do that."""
    if isinstance(profiles, Library):
        return profiles
    if isinstance(profiles, PreparedLibrary):
        if profiles._options:
            raise TypeError(
                f"only scan and search take a PreparedLibrary with options, here {min(profiles._options)!r}"
            )
        return profiles._library
    if isinstance(profiles, Profile):
        return Library([profiles])
    if isinstance(profiles, bytes | bytearray) or (isinstance(profiles, str) and has_lines(profiles)):
        return text_source(profiles, "profiles")
    if isinstance(profiles, str | os.PathLike):
        return file_source(profiles)
    if hasattr(profiles, "readline"):
        return text_source(profiles.read(), "profiles")
    if hasattr(profiles, "match_emissions"):
        text = io.BytesIO()
        profiles.write(text)
        return text_source(text.getvalue(), "profiles")
    if not isinstance(profiles, Iterable):
        raise TypeError(f"expected a path, a Profile or pyhmmer's HMM, not {type(profiles).__name__}")
    found: list[Profile] = []
    for each in profiles:
        found += [each] if isinstance(each, Profile) else load(profile_source(each), {}).profiles()
    return Library(found)


def load(source: Source | Library, options: dict[str, Any]) -> Library:
    return source if isinstance(source, Library) else Library.read(source, options)


def one_profile(profile: Any) -> Profile:
    if isinstance(profile, Profile):
        return profile
    library = load(profile_source(profile), {})
    if len(library) > 1:
        raise Error(f"expected one profile, but there are {len(library)}")
    return library.profiles()[0]
