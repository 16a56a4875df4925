"""A scheduler and two worker processes on loopback give what one process gives."""

import gzip
import os
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from distributed import Client, LocalCluster, SchedulerPlugin

import stripehmm as sh
from conftest import World
from support import ALLOWED_BITS, FAMILY, PROTEINS, assert_same

every_call = pytest.mark.parametrize(
    "call",
    [sh.score, sh.search, lambda start, path, **options: sh.train(path, start=start, iterations=1, **options)],
)


@pytest.fixture(scope="module")
def cluster() -> Iterator[LocalCluster]:
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as started:
        yield started


@pytest.fixture
def client(cluster: LocalCluster) -> Iterator[Client]:
    with Client(cluster) as connected:
        connected.wait_for_workers(2, timeout=120)
        yield connected


class Witness(SchedulerPlugin):
    """Lists who does the tasks that read sequences. It can kill the worker that ends the third."""

    def __init__(self, pids: dict[str, int], kill: bool) -> None:
        self.pids, self.kill = pids, kill
        self.workers: list[str] = []
        self.lost: list[str] = []

    def transition(self, key: Any, start: str, finish: str, *_: Any, **details: Any) -> None:
        if (start, finish) == ("processing", "memory") and key.startswith(("_run_tile", "_count")):
            self.workers.append(details["worker"])
            if self.kill and len(self.workers) == 3:
                os.kill(self.pids[details["worker"]], signal.SIGKILL)

    def remove_worker(self, scheduler: Any, worker: str, **_: Any) -> None:
        self.lost.append(worker)


@pytest.fixture(params=[False, True], ids=["whole", "worker killed"])
def witness(request: pytest.FixtureRequest, cluster: LocalCluster, client: Client) -> Iterator[None]:
    plugin = Witness(client.run(os.getpid), kill=request.param)
    cluster.scheduler.add_plugin(plugin, name="witness")
    yield
    cluster.scheduler.remove_plugin("witness")
    assert len(plugin.workers) > 3
    assert plugin.lost == plugin.workers[2:3] if plugin.kill else len(set(plugin.workers)) == 2


def assert_same_search(found: sh.SearchResult, expected: sh.SearchResult) -> None:
    for name in ("queries", "hits", "domains"):
        assert_same(getattr(found, name), getattr(expected, name))


@pytest.mark.usefixtures("witness")
def test_search(client: Client, world: World) -> None:
    expected = sh.search(world.profiles, world.database)
    assert len(expected.hits["evalue"]) > 500
    assert_same_search(sh.search(world.profiles, world.database, client=client), expected)


@pytest.mark.usefixtures("witness")
def test_score(client: Client, world: World) -> None:
    # A sequence's neighbours decide which kernel scores it, and kernels round differently.
    found = sh.score(sh.read_profiles(world.profiles), world.database, mode="glocal", client=client)
    assert_same(found, sh.score(world.profiles, world.database, mode="glocal"), atol=ALLOWED_BITS)


@pytest.mark.usefixtures("witness")
def test_train(client: Client, world: World) -> None:
    options = {"start": sh.read_profiles(world.profiles)[0], "iterations": 4, "name": "new"}
    found, expected = sh.train(world.members, client=client, **options), sh.train(world.members, **options)
    # Counts are summed in floats within a block of sequences, and the blocks differ.
    assert_same(found.history, expected.history, rtol=1e-6)
    np.testing.assert_allclose(found.profile.match, expected.profile.match, atol=1e-5)
    assert "NAME  new\n" in found.profile.to_text()
    assert "NSEQ  6000\n" in found.profile.to_text()


@pytest.mark.usefixtures("witness")
def test_gzip_is_shared_out_by_profile(client: Client, world: World, tmp_path: Path) -> None:
    packed = tmp_path / "database.fa.gz"
    packed.write_bytes(gzip.compress(world.database.read_bytes(), 1))
    assert_same_search(sh.search(world.profiles, packed, client=client), sh.search(world.profiles, packed))
    assert_same(sh.score(world.profiles, packed, client=client), sh.score(world.profiles, packed))


@pytest.mark.parametrize("make", [lambda: [], lambda: [PROTEINS, PROTEINS], lambda: sh.read_sequences(PROTEINS)])
def test_small_inputs(client: Client, make: Callable[[], object]) -> None:
    assert_same_search(sh.search(FAMILY, make(), client=client), sh.search(FAMILY, make()))
    assert_same(sh.score(FAMILY, make(), client=client), sh.score(FAMILY, make()))


@pytest.mark.parametrize("options", [{}, {"start": FAMILY, "schedule": "conditional", "iterations": 2}])
def test_training_that_needs_every_sequence(client: Client, options: dict[str, object]) -> None:
    assert sh.train(PROTEINS, client=client, **options).profile == sh.train(PROTEINS, **options).profile


@every_call
def test_errors_and_warnings_reach_the_client(
    client: Client, world: World, tmp_path: Path, call: Callable[..., object]
) -> None:
    path = tmp_path / "bad.fa"
    path.write_text(world.members.read_text() + ">last\nAC1D\n")
    with pytest.raises(sh.Error, match=r'bad.fa.*"last"'):
        call(FAMILY, path, client=client)
    with pytest.warns(sh.InputWarning, match='"last"') as caught:
        call(FAMILY, path, client=client, skip_bad=True)
    assert [warning.category for warning in caught].count(sh.InputWarning) == 1


@every_call
def test_a_pipe_is_refused(client: Client, tmp_path: Path, call: Callable[..., object]) -> None:
    os.mkfifo(tmp_path / "pipe.fa")
    for path in (tmp_path / "pipe.fa", Path("/dev/null")):
        with pytest.raises(sh.Error, match="only a regular file"):
            call(FAMILY, path, client=client)


@every_call
def test_a_path_that_differs_on_the_workers_is_refused(
    client: Client, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, call: Callable[..., object]
) -> None:
    for name, text in (("client", ">a\nACD\n"), ("workers", PROTEINS.read_text())):
        (tmp_path / name).mkdir()
        (tmp_path / name / "local.fa").write_text(text)
    monkeypatch.chdir(tmp_path / "client")
    client.run(os.chdir, tmp_path / "workers")
    with pytest.raises(sh.Error, match="the client found 7"):
        call(FAMILY, Path("/proc/self/cwd/local.fa"), client=client)


@every_call
def test_an_error_leaves_nothing_on_the_cluster(
    cluster: LocalCluster, client: Client, call: Callable[..., object]
) -> None:
    with pytest.raises(sh.Error) as kept:
        call(FAMILY, ["AC1D"], client=client)
    deadline = time.monotonic() + 30
    while cluster.scheduler.tasks and time.monotonic() < deadline:
        time.sleep(0.01)
    assert kept.traceback
    assert not cluster.scheduler.tasks


@every_call
def test_an_address_is_no_client(call: Callable[..., object]) -> None:
    with pytest.raises(TypeError, match="client must be"):
        call(FAMILY, PROTEINS, client="scheduler")
