"""Files and their text, for profiles and sequences alike."""

import os

from ._core import Source


def file_source(path: str | os.PathLike[str]) -> Source:
    """Raises Python's own error for a file that is not there."""
    os.stat(path)  # noqa: PTH116 (making a Path takes longer than reading a small file)
    return Source.of_file(path)


def text_source(text: str | bytes | bytearray, name: str) -> Source:
    return Source.of_text(text.encode(errors="surrogateescape") if isinstance(text, str) else bytes(text), name)


def has_lines(text: str) -> bool:
    return "\n" in text or "\r" in text
