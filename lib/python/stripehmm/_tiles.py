"""Runs a job for profiles against parts of a database: here, or as tasks of a Dask client."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from ._cluster import Piece, cancelling, cut, file_size, require_same_file, thread_count
from ._core import Input, Library, Source
from ._options import split_reading, with_threads
from ._profiles import load, profile_source
from ._sequences import Part, parts_of, warn

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
Job = Callable[[Library, Input, dict[str, Any]], T]

# Enough tasks that threads end together, and that a lost one is cheap to do again.
TASKS_PER_THREAD = 7
LEAST_SHARE_PROFILES = 16


def _same(value: T) -> T:
    return value


def _load(source: Source | Library, size: int | None, threads: int | None) -> Library:
    require_same_file(source, size)
    return load(source, {"threads": threads})


def _run_tile(
    share: int, piece: Piece, *, job: Job[T], shares: int, library: Library, options: dict[str, Any]
) -> tuple[T, list[str]]:
    # The last shares are the smallest, so that the workers end together.
    low, high = (1 - (1 - n / shares) ** 2 for n in (share, share + 1))
    return piece.checked().run(lambda opened: job(library.share(low, high), opened, options))


def _plan(parts: list[Part], profile_count: int, tasks: int) -> tuple[list[Piece], int]:
    """The pieces, and the number of shares of the profiles.

    Each piece has the profiles prepared again, and each share has the sequences read again. With
    enough profiles in a share, the second is cheaper. It is also the only way to split gzip. But
    two pieces at least keep a family with many hits from holding up the end.
    """
    shares = max(1, min(tasks // len(cut(parts, 2)), profile_count // LEAST_SHARE_PROFILES))
    pieces = cut(parts, tasks // shares)
    return pieces, max(1, min(tasks // len(pieces), profile_count))


def _on_cluster(
    job: Job[T], source: Source | Library, parts: list[Part], options: dict[str, Any], client: "Client"
) -> Iterator[tuple[int, T]]:
    with cancelling(client) as futures:
        # Unlike scattered data, the result of a task comes back when its worker dies.
        library = client.submit(_load, source, file_size(source), options.get("threads"), pure=False)
        futures.append(library)
        pieces, count = _plan(parts, client.submit(len, library).result(), TASKS_PER_THREAD * thread_count(client))
        # Sequences in memory are sent once.
        sent = {n: client.submit(_same, each, pure=False) for n, each in enumerate(pieces) if each.file_size is None}
        futures += sent.values()
        shares = [share for share in range(count) for _ in pieces]
        held = [sent.get(n, piece) for n, piece in enumerate(pieces)] * count
        # The tasks of one `map` start in their order. Those of `submit`, in quick succession, do not.
        tiles = client.map(_run_tile, shares, held, job=job, shares=count, library=library, options=options, pure=False)
        futures += tiles
        for share, tile in zip(shares, tiles, strict=True):
            result, messages = tile.result()
            tile.release()
            if share == 0:
                warn(messages)
            yield share, result


def run_tiles(
    job: Job[T], profiles: Any, sequences: Any, given: Any, client: "Client | None"
) -> Iterator[tuple[int, T]]:
    """Gives results by share of the profiles and then by part, each after the number of its share."""
    reading, options = split_reading(given)
    source, parts = profile_source(profiles), parts_of(sequences, reading)
    if client is not None:
        yield from _on_cluster(job, source, parts, options, client)
        return
    options = with_threads(options)
    library = load(source, options)
    for part in parts:
        yield 0, part.run_here(lambda opened: job(library, opened, options))
