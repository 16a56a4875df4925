"""Every command and C++ call on inputs of six sizes, beside HMMER where it does the same job."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from timing import FORWARD_ONLY, Command, seconds, show
from wide_inputs import SIZES, Corpus, Input
from workloads import Workloads

# A job's name, our seconds and the peer's.
Timing = tuple[str, float, float | None]

# mafft takes minutes on long sequences. Its run is cut short, which understates the ratio.
MAFFT = 'timeout 10 mafft --auto "$0" >"$0.afa" || exit $(($? != 124)); hmmbuild --cpu 0 --$1 "$0.hmm" "$0.afa"'


def jobs(program: Path, given: Input, alphabet: str) -> Iterator[tuple[str, Command, Command | None]]:
    def ours(words: str, *files: str | Path) -> Command:
        return [program, *words.split(), *files, "--threads", "1"]

    profile, library, family, database = given.profile, given.library, given.family, given.database
    old, shard, trained = (profile.with_suffix(suffix) for suffix in (".hmm2", ".shard", ".trained"))
    seconds(["hmmconvert", "-2", profile], old)

    yield "score", ours("score", profile, database), [*FORWARD_ONLY, profile, database]
    for options in ("--mode glocal", "--mode global", "--algorithm viterbi"):
        yield f"score {options}", ours(f"score {options}", profile, database), None
    hmmer2: Command = ["hmm2search", "--cpu", "1", "--forward", "--null2", "-T", "1e9", old, family]
    yield "score, HMMER2 file", ours("score", old, family), hmmer2
    yield "search", ours("search", profile, database), ["hmmsearch", "--cpu", "0", profile, database]
    yield "search, all hits", ours("search", profile, family), ["hmmsearch", "--cpu", "0", profile, family]
    yield "scan", ours("scan", library, family), ["hmmscan", "--cpu", "0", library, family]
    seconds(ours("search --shard", shard, profile, database))
    yield "merge", [program, "merge", shard], None
    yield "align", ours("align", profile, family), ["hmmalign", profile, family]
    yield "align --path viterbi", ours("align --path viterbi", old, family), ["hmm2align", old, family]
    for table in ("residues", "states", "nodes", "paths", "coefficients"):
        yield f"decode --table {table}", ours(f"decode --hits single --table {table}", profile, family), None
    yield "counts", ours("counts", profile, family), None
    letters = "amino" if alphabet == "protein" else "dna"
    if given.size.stretch < 100:  # There, the first model has 24,000 nodes, and both sides take minutes.
        yield "train", ours(f"train --alphabet {letters} -o", trained, family), ["sh", "-c", MAFFT, family, letters]
    for schedule in ("joint", "conditional"):
        command = ours(f"train --iterations 3 --schedule {schedule} --start", profile, "-o", trained, family)
        yield f"train --start, {schedule}", command, None
    count = str(database.read_text().count(">"))
    emit: Command = ["hmmemit", "-p", "--unilocal", "-L", "100", "-N", count, profile]
    yield "emit", ours("emit -n", count, profile), emit
    yield "convert", [program, "convert", library], ["hmmconvert", library]


def best_of_several(*commands: Command) -> list[float]:
    """Runs them in turn, for a fifth of a second or at least once."""
    rounds: list[list[float]] = []
    while sum(map(sum, rounds)) < 0.2:
        rounds.append([seconds(command) for command in commands])
    return [min(times) for times in zip(*rounds, strict=True)]


def time_commands(program: Path, given: Input, alphabet: str, only: str) -> Iterator[Timing]:
    for name, ours, peer in jobs(program, given, alphabet):
        if only in name:
            times = best_of_several(ours, peer) if peer else best_of_several(ours)
            yield name, times[0], times[1] if peer else None


def time_calls(program: Path, given: Input, _: str, only: str) -> Iterator[Timing]:
    for line in subprocess.check_output([program, given.profile, given.family, only], text=True).splitlines():
        name, ours, peer = line.split("\t")
        yield name, float(ours), float(peer) or None


def cell(ours: float, peer: float | None) -> str:
    milliseconds = f"{float(f'{1000 * ours:.2g}'):g}"
    if peer is None:
        return milliseconds
    ratio = f"{float(f'{peer / ours:.2g}'):g}"
    return f"{milliseconds} ({ratio if peer >= ours else f'**{ratio}**'})"


def show_tables(kind: str, program: Path, work: Workloads, only: str) -> None:
    """`kind` is "commands" or "calls". A cell has our milliseconds, and the peer's time over ours."""
    for alphabet in ("protein", "DNA"):
        corpus = Corpus(work, alphabet)
        rows: dict[str, dict[str, str]] = defaultdict(dict)
        for size in SIZES:
            timer = time_commands if kind == "commands" else time_calls
            for name, ours, peer in timer(program, corpus.input(size), alphabet, only):
                rows[name][size.name] = cell(ours, peer)
        body = [[f"`{name}`", *(cells.get(size.name, "") for size in SIZES)] for name, cells in rows.items()]
        show(f"{kind}, {alphabet}", [["Job", *(size.name for size in SIZES)], *body])
