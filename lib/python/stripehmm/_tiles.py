"""Runs a job for profiles against parts of a database: here, or as tasks of a Dask client."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from ._core import Input, Library, Source
from ._inputs import Part, load, parts_of, profile_source, warn
from ._options import split_reading, with_threads

if TYPE_CHECKING:
    from distributed import Client, Future

T = TypeVar("T")
Job = Callable[[Library, Input, dict[str, Any]], T]

# Enough tasks that threads end together, and that a lost one is cheap to do again.
TASKS_PER_THREAD = 7
LEAST_SHARE_PROFILES = 16
LEAST_PART_BYTES = 256 << 10
MOST_PART_BYTES = 64 << 20


def wanted_tasks(client: "Client", per_thread: int = TASKS_PER_THREAD) -> int:
    # Under a batch scheduler, no worker may have started yet.
    return per_thread * max(2, sum(client.nthreads().values()))


def cut(parts: list[Part], tasks: int) -> list[Part]:
    """Cuts plain FASTA files into byte ranges."""
    step = min(max(sum(part.size for part in parts) // tasks + 1, LEAST_PART_BYTES), MOST_PART_BYTES)
    pieces = []
    for part in parts:
        if part.size > step and isinstance(part.data, Source) and part.data.can_read_by_range():
            ranges = ((begin, begin + step) for begin in range(0, part.size, step))
            pieces += [replace(part, reading={**part.reading, "range": each}) for each in ranges]
        else:
            pieces.append(part)
    return pieces


@contextmanager
def cancelling(client: "Client") -> Generator[deque["Future[Any]"], None, None]:
    """A place for futures. Those that are left in it after an error or Ctrl-C are cancelled."""
    futures: deque[Future[Any]] = deque()
    try:
        yield futures
    finally:
        client.cancel(list(futures))


def _same(value: T) -> T:
    return value


def _run_tile(
    job: Job[T], share: int, count: int, library: Library, part: Part, options: dict[str, Any]
) -> tuple[T, list[str]]:
    # The last shares are the smallest, so that the workers end together.
    low, high = (1 - (1 - n / count) ** 2 for n in (share, share + 1))
    return part.run(lambda opened: job(library.share(low, high), opened, options))


def _plan(parts: list[Part], profile_count: int, tasks: int) -> tuple[list[Part], int]:
    """The parts, and the number of shares of the profiles.

    Each part has the profiles prepared again, and each share has the sequences read again. With
    enough profiles in a share, the second is cheaper. It is also the only way to split gzip. But
    two parts at least keep a family with many hits from holding up the end.
    """
    shares = max(1, min(tasks // len(cut(parts, 2)), profile_count // LEAST_SHARE_PROFILES))
    parts = cut(parts, tasks // shares)
    return parts, max(1, min(tasks // len(parts), profile_count))


def _on_cluster(
    job: Job[T], source: Source | Library, parts: list[Part], options: dict[str, Any], client: "Client"
) -> Iterator[tuple[int, T]]:
    # Unlike scattered data, the result of a task comes back when its worker dies.
    library = client.submit(load, source, {"threads": options.get("threads")}, pure=False)
    parts, count = _plan(parts, client.submit(len, library).result(), wanted_tasks(client))
    # Sequences in memory are sent once.
    held = [part if part.size else client.submit(_same, part, pure=False) for part in parts]
    tiles = [(share, n) for n in range(len(parts)) for share in range(count)]
    with cancelling(client) as futures:
        for share, n in tiles:
            futures.append(client.submit(_run_tile, job, share, count, library, held[n], options, pure=False))
        for share, _ in tiles:
            result, messages = futures[0].result()
            futures.popleft()
            if share == 0:
                warn(messages)
            yield share, result


def run_tiles(
    job: Job[T], profiles: Any, sequences: Any, given: Any, client: "Client | None"
) -> Iterator[tuple[int, T]]:
    """Gives results by part and then by share of the profiles, each after the number of its share."""
    reading, options = split_reading(given)
    source, parts = profile_source(profiles), parts_of(sequences, reading)
    if client is not None:
        yield from _on_cluster(job, source, parts, options, client)
        return
    options = with_threads(options)
    library = load(source, options)
    for part in parts:
        yield 0, part.run_here(lambda opened: job(library, opened, options))
