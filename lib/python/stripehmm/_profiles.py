"""Turns the profiles that users hold into what the library reads."""

import io
import os
from collections.abc import Iterable
from typing import Any

from ._core import Error, Library, Profile, Source
from ._sources import file_source, has_lines, text_source

# Other packages' objects are known by their attributes, so that none of those is imported.
ProfilesLike = str | bytes | os.PathLike[str] | Profile | Iterable[Any] | object


def profile_source(profiles: Any) -> Source | Library:
    """A file is not read yet, so that workers can do that."""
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
