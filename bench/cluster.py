"""Times jobs on one and two threads, and on one and two Dask workers with a thread each, on loopback."""

import argparse
import pickle
import tempfile
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from distributed import Client, LocalCluster

import stripehmm as sh
from stripehmm import _core
from workloads import Workloads, fasta_records


@contextmanager
def workers(count: int) -> Iterator[Client]:
    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=count, threads_per_worker=1, dashboard_address=None, **loopback) as cluster:
        yield cluster.get_client()


def jobs(data: Path, inputs: Workloads) -> dict[str, Callable[..., object]]:
    library, proteins = data / "pfam.hmm.gz", inputs.write("proteins.fa", inputs.proteins)
    genes = inputs.write("genes.fa", fasta_records(data / "dna/16S-genes.fa.gz") * 2)
    start = inputs.write("16S.hmm", [inputs.profiles["16S_rRNA"]])
    return {
        "search": partial(sh.search, library, proteins),
        "search-gzip": partial(sh.search, library, data / "proteins.fa.gz"),
        "score": partial(sh.score, sh.read_profiles(library)[::8], proteins),
        "train": partial(sh.train, genes, start=start, iterations=3),
    }


def overheads(data: Path, inputs: Workloads, client: Client) -> None:
    """What a search costs apart from its cells."""
    library = _core.Library(sh.read_profiles(data / "pfam.hmm.gz"))
    tiny = [inputs.write("tiny.fa", inputs.proteins[:1])] * 500
    seconds = timeit.timeit(partial(sh.search, library.profiles()[0], tiny, client=client), number=1)
    print(f"an empty task: {1e3 * seconds / len(tiny):.1f} ms")
    seconds = timeit.timeit(partial(sh.read_profiles, data / "pfam.hmm.gz", threads=1), number=1)
    print(f"the library: {seconds:.2f} s to read, {len(pickle.dumps(library)) / 1e6:.0f} MB to send")
    proteins = _core.Input(sh.read_sequences(data / "proteins.fa.gz"), {})
    shard = pickle.dumps(_core.search(library, proteins, {"bit_cutoffs": "gathering", "alignments": False}))
    hits = len(_core.finish([pickle.loads(shard)])["hits"]["bits"])
    seconds = min(timeit.repeat(lambda: _core.finish([pickle.loads(shard)]), number=1))
    print(f"each of {hits} hits: {len(shard) / hits:.0f} bytes, {1e6 * seconds / hits:.1f} µs in the client")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", default=["search", "search-gzip", "score", "train", "overheads"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, workers(1) as one, workers(2) as two:
        inputs = Workloads(arguments.data, Path(scratch))
        calls = jobs(arguments.data, inputs)
        for client in (one, two):
            client.run(sh.read_sequences, [])  # The workers import the package.
        print("| Job | One thread, s | Gain of two | One worker, s | Gain of two |\n" + "| --- " * 5 + "|")
        for name in arguments.jobs:
            if name == "overheads":
                overheads(arguments.data, inputs, one)
                continue
            ways = ((None, 1), (None, 2), (one, 1), (two, 1))
            runs = [partial(calls[name], client=client, threads=threads) for client, threads in ways]
            rounds = [[timeit.timeit(run, number=1) for run in runs] for _ in range(2)]
            alone, threaded, single, double = map(min, zip(*rounds, strict=True))
            figures = (alone, alone / threaded, single, single / double)
            print(f"| {name} |", *(f"{figure:.2f} |" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
