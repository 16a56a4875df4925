from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from . import _core
from ._options import SearchOptions, Table, split_reading, with_threads
from ._profiles import ProfilesLike, load, profile_source, unwrap_prepared
from ._sequences import SequencesLike, one_part
from ._tiles import run_tiles

if TYPE_CHECKING:
    from distributed import Client

# A smaller library is read whole in less time than it takes to hold its pressed files against it.
LEAST_PRESSED_BYTES = 128 << 10


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult:
    """Rows come by query. A query's best hit comes first, and a hit's domains follow the sequence."""

    hits: Table
    """A row for each reported pair of profile and sequence."""
    domains: Table
    """A row for each reported domain."""
    queries: Table
    """A row for each query, with the number of targets that passed each filter."""

    def __repr__(self) -> str:
        queries, hits, domains = len(self.queries["query"]), len(self.hits["bits"]), len(self.domains["bits"])
        return f"<SearchResult: {queries} queries, {hits} hits, {domains} domains>"


def _search_tile(library: _core.Library, sequences: _core.Input, options: dict[str, Any]) -> _core.Shard:
    """Dask can pickle this, and cannot pickle a function of `_core`."""
    return _core.search(library, sequences, options)


def search(
    profiles: ProfilesLike,
    sequences: SequencesLike,
    *,
    client: "Client | None" = None,
    **options: Unpack[SearchOptions],
) -> SearchResult:
    """Finds each profile's hits among the sequences, as hmmsearch does."""
    shards: dict[int, _core.Shard] = {}
    profiles, given = unwrap_prepared(profiles, options)
    for share, shard in run_tiles(_search_tile, profiles, sequences, given, client):
        if shards.setdefault(share, shard) is not shard:
            shards[share].merge(shard)
    return SearchResult(**_core.finish(list(shards.values())))


def _has_useful_pressed_files(path: Path | None) -> bool:
    if path is None or not Path(f"{path}.h3m").exists():
        return False
    return not path.is_file() or path.stat().st_size >= LEAST_PRESSED_BYTES


def scan(profiles: ProfilesLike, sequences: SequencesLike, **options: Unpack[SearchOptions]) -> SearchResult:
    """Finds each sequence's hits among the profiles, as hmmscan does. It uses the files of hmmpress, if any."""
    profiles, given = unwrap_prepared(profiles, options)
    reading, rest = split_reading(with_threads(given))
    source = profile_source(profiles)
    if isinstance(source, _core.Source) and _has_useful_pressed_files(source.path):
        alphabet = _core.first_alphabet(source)
        part = one_part(sequences, reading, alphabet)
        return SearchResult(**part.run_here(lambda opened: _core.scan_file(source, alphabet, opened, rest)))
    library = load(source, rest)
    part = one_part(sequences, reading, library.alphabet)
    return SearchResult(**part.run_here(lambda opened: _core.scan(library, opened, rest)))
