import pickle
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest

import stripehmm as sh
from conftest import World
from support import FAMILY, PROTEINS, assert_same


def assert_same_result(found: sh.SearchResult, expected: sh.SearchResult) -> None:
    for table in ("hits", "domains", "queries"):
        assert_same(getattr(found, table), getattr(expected, table))


@pytest.mark.parametrize("call", [sh.scan, sh.search])
@pytest.mark.parametrize("fixed", [{}, {"mode": "swentry", "swentry": 0.3, "F1": 0.1}, {"filters": False}])
def test_a_prepared_library_changes_no_result(world: World, call: Any, fixed: dict[str, Any]) -> None:
    sequences = list(sh.read_sequences(world.database))[:200]
    library = sh.PreparedLibrary(world.profiles, **fixed)
    assert len(library) == 5
    options: list[dict[str, Any]] = [{}, {"T": 15, "F3": 0.01, "null2": False, "mode": None, "threads": 2}]
    for free in options:
        expected = call(world.profiles, sequences, **(free | fixed))
        assert len(expected.hits["bits"]) > 5
        assert_same_result(call(library, sequences, **free), expected)
        assert_same_result(call(pickle.loads(pickle.dumps(library)), sequences, **free), expected)


def test_threads_share_a_prepared_library(world: World) -> None:
    profiles = sh.read_profiles(world.profiles)
    queries = [residues for _, residues in sh.read_sequences(world.members)][:40]
    library = sh.PreparedLibrary(profiles)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda query: sh.scan(library, query), queries))
    assert sum(len(result.hits["bits"]) for result in results) >= 30
    for query, result in zip(queries, results, strict=True):
        assert_same_result(result, sh.scan(profiles, query))


def test_a_prepared_library_refuses_options_that_do_not_fit() -> None:
    library = sh.PreparedLibrary(FAMILY)
    with pytest.raises(sh.Error, match="prepared with another mode"):
        sh.scan(library, PROTEINS, mode="glocal")
    with pytest.raises(sh.Error, match="F1"):
        sh.search(library, PROTEINS, filters=False)
    with pytest.raises(TypeError, match="no option 'E'"):
        sh.PreparedLibrary(FAMILY, E=1)  # type: ignore[call-arg]


def test_other_calls_take_the_profiles_of_a_prepared_library() -> None:
    assert_same(sh.score(sh.PreparedLibrary(FAMILY), PROTEINS), sh.score(FAMILY, PROTEINS))


def test_no_call_drops_the_mode_of_a_prepared_library() -> None:
    library = sh.PreparedLibrary(FAMILY, mode="glocal")
    for call, profiles in ((sh.score, library), (sh.align, library), (sh.search, [library])):
        with pytest.raises(TypeError, match=r"only scan and search .* 'mode'"):
            call(profiles, PROTEINS)
