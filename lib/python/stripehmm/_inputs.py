"""Turns what users hold into what the library reads."""

import io
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from . import _core
from ._core import Error, Library, Profile, Sequences, Source

T = TypeVar("T")
# Other packages' objects are known by their attributes, so that none of those is imported.
ProfilesLike = str | bytes | os.PathLike[str] | Profile | Iterable[Any] | object
SequencesLike = str | bytes | os.PathLike[str] | Sequences | Mapping[str, Any] | Iterable[Any] | object

_RESIDUES = re.compile(r"[A-Za-z*\s-]*")


class InputWarning(UserWarning):
    """A record was skipped, or could not be aligned."""


def warn(messages: Iterable[str]) -> None:
    """Blames the first caller outside this package."""
    for message in messages:
        level = 1
        while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
            level += 1
        warnings.warn(message, InputWarning, stacklevel=level)


@dataclass(frozen=True)
class Part:
    """Sequences that one call of the library reads. `size` is that of a file, and else 0."""

    data: Source | Sequences
    reading: dict[str, Any]
    size: int = 0

    def run(self, job: Callable[[_core.Input], T]) -> tuple[T, list[str]]:
        """The job's result and its warnings."""
        opened = _core.Input(self.data, self.reading)
        return job(opened), opened.warnings()

    def run_here(self, job: Callable[[_core.Input], T]) -> T:
        result, messages = self.run(job)
        warn(messages)
        return result


def _file(path: str | os.PathLike[str]) -> tuple[Source, int]:
    size = Path(path).stat().st_size
    # A worker has another current folder, and the library reads a bare "-" as standard input.
    return Source.of_file(Path(path).absolute()), size


def _is_sequence(item: object) -> bool:
    """Whether it is one sequence of Biopython's or pyhmmer's."""
    return any(hasattr(item, mark) for mark in ("letter_annotations", "residue_markups", "defined_ranges"))


def residues_of(item: Any) -> str:
    if isinstance(item, str):
        return item
    if isinstance(item, bytes):
        return item.decode(errors="backslashreplace")
    if hasattr(item, "textize"):
        return str(item.textize().sequence)
    if hasattr(item, "residue_markups"):
        return str(item.sequence)
    if hasattr(item, "letter_annotations"):
        return residues_of(item.seq)
    if hasattr(item, "defined_ranges"):
        return str(item)
    raise TypeError(f"expected a sequence, not {type(item).__name__}")


def _record(item: Any) -> str | tuple[str, str, str]:
    if isinstance(item, tuple) and len(item) == 2:
        return str(item[0]), "", residues_of(item[1])
    if hasattr(item, "residue_markups") and item.name:
        return item.name, item.description, residues_of(item)
    if hasattr(item, "letter_annotations") and item.id and item.id != "<unknown id>":
        first, _, rest = item.description.partition(" ")
        description = rest if first == item.id else item.description.replace("<unknown description>", "")
        return item.id, description, residues_of(item)
    return residues_of(item)


def _text_part(text: str, reading: dict[str, Any]) -> Part:
    if text.lstrip("\ufeff \t\r\n").startswith(">") or ("\n" in text and not _RESIDUES.fullmatch(text)):
        return Part(Source.of_text(text.encode(), "sequences"), reading)
    is_file = os.path.isfile(text)  # noqa: PTH113 (pathlib raises at a name that is too long)
    if _RESIDUES.fullmatch(text) and is_file:
        raise Error(f"{text!r} could be a file or residues: give Path({text!r}) or [{text!r}]")
    if _RESIDUES.fullmatch(text):
        return Part(Source.of_records([text]), reading)
    try:
        source, size = _file(text)
    except OSError as error:
        error.add_note("A str with other characters than letters, * and - is a path. Give residues in a list.")
        raise
    return Part(source, reading, size)


def parts_of(sequences: Any, reading: dict[str, Any]) -> list[Part]:
    """One part, or one for each of several files."""
    if isinstance(sequences, Sequences):
        return [Part(sequences, reading)]
    if isinstance(sequences, str):
        return [_text_part(sequences, reading)]
    if isinstance(sequences, bytes):
        return [Part(Source.of_text(sequences, "sequences"), reading)]
    if isinstance(sequences, io.IOBase):
        text = sequences.read()
        return parts_of(text.encode() if isinstance(text, str) else text, reading)
    if isinstance(sequences, os.PathLike) or _is_sequence(sequences):
        sequences = [sequences]
    elif isinstance(sequences, tuple) and len(sequences) == 2 and isinstance(sequences[0], str):
        raise TypeError("a pair could be two sequences, or a name and a sequence: give a list or a dict")
    items = list(sequences.items() if hasattr(sequences, "items") else sequences)
    if items and all(isinstance(item, os.PathLike) for item in items):
        return [Part(source, reading, size) for source, size in map(_file, items)]
    records = [item if type(item) is str else _record(item) for item in items]
    return [Part(Source.of_records(records), reading)]


def read_parts(parts: list[Part], alphabet: str | None) -> tuple[Sequences, list[str]]:
    """All of their sequences, and the warnings."""
    opened = [_core.Input(part.data, part.reading) for part in parts]
    return _core.read_sequences(opened, alphabet), [message for each in opened for message in each.warnings()]


def one_part(sequences: Any, reading: dict[str, Any], alphabet: str) -> Part:
    parts = parts_of(sequences, reading)
    if len(parts) == 1:
        return parts[0]
    joined, messages = read_parts(parts, alphabet)
    warn(messages)
    return Part(joined, {})


def profile_source(profiles: Any) -> Source | Library:
    """A file is not read yet, so that workers can do that."""
    if isinstance(profiles, str) and "\n" in profiles:
        profiles = profiles.encode()
    if isinstance(profiles, bytes):
        return Source.of_text(profiles, "profiles")
    if isinstance(profiles, str | os.PathLike):
        return _file(profiles)[0]
    if isinstance(profiles, Profile):
        return Library([profiles])
    if isinstance(profiles, io.IOBase):
        return profile_source(profiles.read())
    if hasattr(profiles, "match_emissions"):
        text = io.BytesIO()
        profiles.write(text)
        return profile_source(text.getvalue())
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
