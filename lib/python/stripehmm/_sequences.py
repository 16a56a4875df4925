"""Turns the sequences that users hold into what the library reads."""

import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from . import _core
from ._core import Error, Sequences, Source
from ._sources import file_source, has_lines, text_source

T = TypeVar("T")
SequencesLike = str | bytes | os.PathLike[str] | Sequences | Mapping[str, Any] | Iterable[Any] | object

# Residues, or a name, a description and residues.
Record = str | bytes | tuple[str | bytes, str, str | bytes]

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


@dataclass(slots=True)
class Part:
    """Sequences that one call of the library reads."""

    data: Source | Sequences
    reading: dict[str, Any]

    def run(self, job: Callable[[_core.Input], T]) -> tuple[T, list[str]]:
        """The job's result and its warnings."""
        opened = _core.Input(self.data, self.reading)
        return job(opened), opened.warnings()

    def run_here(self, job: Callable[[_core.Input], T]) -> T:
        result, messages = self.run(job)
        warn(messages)
        return result


def _biopython_record(item: Any) -> Record:
    if not item.id or item.id == "<unknown id>":
        return residues_of(item.seq)
    first, _, rest = item.description.partition(" ")
    description = rest if first == item.id else item.description.replace("<unknown description>", "")
    return item.id, description, residues_of(item.seq)


def _pyhmmer_record(item: Any) -> Record:
    residues: str = (item.textize() if hasattr(item, "textize") else item).sequence
    return (item.name, item.description, residues) if item.name else residues


@cache
def _foreign(kind: type) -> Callable[[Any], Record] | None:
    """Other packages' sequences are known by their attributes, so that none of those is imported."""
    if hasattr(kind, "residue_markups"):
        return _pyhmmer_record
    if hasattr(kind, "letter_annotations"):
        return _biopython_record
    return str if hasattr(kind, "defined_ranges") else None


def _record(item: Any) -> Record:
    kind: type = type(item)
    if convert := _foreign(kind):
        return convert(item)
    if isinstance(item, tuple) and len(item) == 2:
        name, residues = item
        return name if isinstance(name, bytes) else str(name), "", residues_of(residues)
    return residues_of(item)


def residues_of(item: Any) -> str | bytes:
    if isinstance(item, str | bytes):
        return item
    kind: type = type(item)
    if not (convert := _foreign(kind)):
        raise TypeError(f"expected a sequence, not {kind.__name__}")
    record = convert(item)
    return record[2] if isinstance(record, tuple) else record


def _is_file(text: str) -> bool:
    return os.path.isfile(text)  # noqa: PTH113 (pathlib raises at a name that is too long)


def _source_of_str(text: str) -> Source:
    if _RESIDUES.fullmatch(text):
        if _is_file(text):
            raise Error(f"{text!r} could be a file or residues: give Path({text!r}) or [{text!r}]")
        return Source.of_records([text], None)
    if has_lines(text) or text.lstrip("\ufeff \t").startswith(">"):
        return text_source(text, "sequences")
    try:
        return file_source(text)
    except OSError as error:
        error.add_note("A str with other characters than letters, * and - is a path. Give residues in a list.")
        raise


def _sources_of_items(items: list[Any], skip_bad: bool) -> list[Source]:
    if items and all(isinstance(item, os.PathLike) for item in items):
        return [file_source(item) for item in items]
    first = items[0] if items else None
    if isinstance(first, str) and ("." in first or "/" in first) and _is_file(first):
        raise Error(f"a str in a list is residues, but {first!r} is a file: give Path objects")
    skipped: list[str] = []
    records = [item if type(item) is str else _record(item) for item in items]
    source = Source.of_records(records, skipped if skip_bad else None)
    warn(skipped)
    return [source]


def _data_of(sequences: Any, skip_bad: bool) -> Iterable[Source | Sequences]:
    if isinstance(sequences, Sequences):
        return [sequences]
    if isinstance(sequences, str):
        return [_source_of_str(sequences)]
    if isinstance(sequences, os.PathLike):
        return [file_source(sequences)]
    if isinstance(sequences, bytes | bytearray):
        return [text_source(sequences, "sequences")]
    if hasattr(sequences, "readline"):
        return [text_source(sequences.read(), "sequences")]
    kind: type = type(sequences)
    if _foreign(kind):
        sequences = [sequences]
    elif isinstance(sequences, tuple) and len(sequences) == 2 and isinstance(sequences[0], str | bytes):
        raise TypeError("a pair could be two sequences, or a name and a sequence: give a list or a dict")
    return _sources_of_items(list(sequences.items() if hasattr(sequences, "items") else sequences), skip_bad)


def parts_of(sequences: Any, reading: dict[str, Any]) -> list[Part]:
    """One part, or one for each of several files."""
    return [Part(data, reading) for data in _data_of(sequences, bool(reading.get("skip_bad")))]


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
