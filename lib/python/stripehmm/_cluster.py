"""What every job on a Dask client needs: files cut into pieces, and futures that do not outlast it."""

import stat
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._core import Error, Library, Sequences, Source
from ._sequences import Part

if TYPE_CHECKING:
    from distributed import Client, Future

LEAST_PIECE_BYTES = 256 << 10
MOST_PIECE_BYTES = 64 << 20


def file_size(data: Source | Sequences | Library) -> int | None:
    """None for what is in memory."""
    if not isinstance(data, Source) or data.path is None:
        return None
    status = data.path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Error(f"{data.path}: workers can read only a regular file")
    return status.st_size


def require_same_file(data: Source | Sequences | Library, size: int | None) -> None:
    """For a worker, whose path may lead to another file than the client's."""
    if isinstance(data, Source) and (found := file_size(data)) != size:
        raise Error(f"{data.path}: a worker finds {found} bytes, but the client found {size}")


@dataclass(frozen=True)
class Piece:
    """A part for a worker, with the size of its whole file as the client sees that."""

    part: Part
    file_size: int | None

    def checked(self) -> Part:
        require_same_file(self.part.data, self.file_size)
        return self.part


def cut(parts: list[Part], tasks: int) -> list[Piece]:
    """Cuts plain FASTA files into byte ranges."""
    sizes = [file_size(part.data) for part in parts]
    step = min(max(sum(size or 0 for size in sizes) // tasks + 1, LEAST_PIECE_BYTES), MOST_PIECE_BYTES)
    pieces = []
    for part, size in zip(parts, sizes, strict=True):
        if size and size > step and isinstance(part.data, Source) and part.data.can_read_by_range():
            ranges = ((begin, begin + step) for begin in range(0, size, step))
            pieces += [Piece(Part(part.data, {**part.reading, "range": each}), size) for each in ranges]
        else:
            pieces.append(Piece(part, size))
    return pieces


def thread_count(client: "Client") -> int:
    # Under a batch scheduler, no worker may have started yet.
    return max(2, sum(client.nthreads().values()))


@contextmanager
def cancelling(client: "Client") -> Generator[list["Future[Any]"], None, None]:
    """A place for futures, which are cancelled at its end with all that depends on them.

    Dropping them would not do: after an error or Ctrl-C, the traceback holds on to them.
    """
    from distributed import Client

    if not isinstance(client, Client) or client.asynchronous:
        raise TypeError(f"client must be a distributed.Client that is not asynchronous, not {client!r}")
    futures: list[Future[Any]] = []
    try:
        yield futures
    finally:
        client.cancel(futures)
