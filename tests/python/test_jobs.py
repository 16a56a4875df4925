"""Each call gives exact values where those are known, and else what the command gives."""

import ast
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyhmmer
import pytest

import stripehmm as sh
from conftest import World
from stripehmm import _core
from support import (
    ALLOWED_BITS,
    EXAMPLES,
    FAMILY,
    PROTEINS,
    SHARED,
    assert_printed_as,
    assert_same,
    command,
    needs_shared_data,
    read_tsv,
    records,
)

FRAGMENTS = EXAMPLES / "fragments.fa"


def flags(options: dict[str, object]) -> list[object]:
    return [word for name, value in options.items() for word in ("-" * min(len(name), 2) + name, value)]


@pytest.mark.parametrize("kernel", ["auto", "log", "reference"])
@pytest.mark.parametrize("isa", sh.supported_isas())
def test_exact_probabilities(kernel: str, isa: str) -> None:
    table = sh.score(EXAMPLES / "swentry.profile", FRAGMENTS, kernel=kernel, isa=isa)
    np.testing.assert_allclose(table["log_prob"], np.log([1 / 64, 9 / 64, 5 / 64, 1 / 16]), atol=ALLOWED_BITS)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"mode": "glocal", "hits": "single"},
        {"mode": "global", "algorithm": "viterbi"},
        {"mode": "local", "algorithm": "backward"},
        {"mode": "swentry", "hits": "multi", "swentry": 0.2, "swexit": 0.01, "exit": "aggregate"},
    ],
)
def test_score(world: World, options: dict[str, object]) -> None:
    printed = read_tsv(command("score", world.profiles, PROTEINS, *flags(options)))
    table = sh.score(world.profiles, PROTEINS, **options)
    assert_printed_as(table, printed, atol=1e-5)
    scorer = sh.Scorer(sh.read_profiles(world.profiles)[0], **options)
    assert scorer.score_batch(PROTEINS).tolist() == table["bits"][:4].tolist()
    assert [scorer.score(text) for text in records(PROTEINS).values()] == table["bits"][:4].tolist()


def test_both_strands() -> None:
    profile = EXAMPLES / "flanked.profile"
    printed = read_tsv(command("score", profile, FRAGMENTS, "--strand", "both"))
    assert_printed_as(sh.score(profile, FRAGMENTS, strand="both"), printed, atol=1e-5)


def test_threads_change_nothing(world: World) -> None:
    table = sh.score(world.profiles, world.database, threads=1)
    assert_same(sh.score(world.profiles, world.database, threads=3), table)
    assert_printed_as(table, read_tsv(command("score", world.profiles, world.database)), atol=1e-5)
    scorer = sh.Scorer(sh.read_profiles(world.profiles)[0])
    texts = [text for _, text in sh.read_sequences(world.database)]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_allclose(list(pool.map(scorer.score, texts)), table["bits"][: len(texts)], atol=ALLOWED_BITS)


@needs_shared_data
def test_expected_scores() -> None:
    rows = read_tsv((SHARED / "expected/scores.tsv").read_text())
    for name, sequence, mode, hits, p, q, rule, forward, _ in list(zip(*rows.values(), strict=True))[::5]:
        routes = {} if p == "-" else {"swentry": float(p), "swexit": float(q), "exit": rule}
        scorer = sh.Scorer(SHARED / f"expected/{name}.hmm", mode=mode, hits=hits, **routes)
        bits = scorer.score(dict(sh.read_sequences(SHARED / f"expected/{name}.fa", scorer.profile.alphabet))[sequence])
        assert bits == pytest.approx(float(forward), abs=ALLOWED_BITS + 2e-6 * min(abs(bits), 1e9))


def test_decode() -> None:
    found = sh.decode(FAMILY, {"s1": records(PROTEINS)["s1"]}, mode="swentry")
    assert found.match.shape == found.insert.shape == (82, 60)
    assert found.bits == pytest.approx(
        sh.score(FAMILY, PROTEINS, mode="swentry", hits="single")["bits"][0], abs=ALLOWED_BITS
    )
    np.testing.assert_allclose((found.match + found.insert).sum(1), found.residues["inside"], atol=1e-4)
    np.testing.assert_allclose(found.match.sum(0), found.nodes["match"], atol=1e-4)
    for name in ("residues", "nodes"):
        printed = read_tsv(command("decode", FAMILY, PROTEINS, "--mode", "swentry", "--table", name))
        rows = printed.pop("sequence").count("s1")
        assert_printed_as(getattr(found, name), {key: texts[:rows] for key, texts in printed.items()}, atol=1e-4)
    matches = found.path["state"] == "M"
    assert found.match[found.path["position"][matches] - 1, found.path["node"][matches] - 1].mean() > 0.9
    twice = sh.decode(FAMILY, records(PROTEINS)["s1"] * 2, hits="multi", states=False)
    assert (twice.match, set(twice.path["hit"])) == (None, {1, 2})


@pytest.mark.parametrize("text", ["", "AAAA"])
def test_an_impossible_sequence_has_no_posteriors(text: str) -> None:
    found = sh.decode(EXAMPLES / "swentry.profile", text)
    assert found.bits == -np.inf
    assert found.match.shape == (len(text), 5)
    assert found.match.sum() == found.residues["inside"].sum() == len(found.path["node"]) == 0


@pytest.mark.parametrize("format", ["stockholm", "a2m", "a3m", "afa", "pfam"])
@pytest.mark.parametrize("options", [{}, {"path": "viterbi"}, {"path": "sample", "seed": 3}])
def test_align_text(format: str, options: dict[str, object]) -> None:
    printed = command("align", FAMILY, PROTEINS, "--format", format, *flags(options))
    assert sh.align_text(FAMILY, PROTEINS, format, **options) == printed


def test_align() -> None:
    table = sh.align(FAMILY, PROTEINS)
    assert len({len(row) for row in table["aligned"]}) == 1
    for name, row in zip(*table.values(), strict=True):
        assert sum(letter.isupper() or letter == "-" for letter in row) == 60
        assert "".join(filter(str.isalpha, row)).upper() == records(PROTEINS)[name]
    with pytest.warns(sh.InputWarning, match="cannot emit sequence odd"):
        sh.align(EXAMPLES / "swentry.profile", {"odd": "AAAA"})


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [("joint", -10.365277), ("shared-first", -10.319338), ("conditional", -10.284872)],
)
def test_exact_training(schedule: str, expected: float) -> None:
    run = sh.train(FRAGMENTS, start=EXAMPLES / "flanked.profile", prior=False, iterations=1, schedule=schedule)
    np.testing.assert_allclose(run.history["log_prob"], [-15.478934, expected], atol=1e-4)
    assert sh.score(run.profile, FRAGMENTS)["log_prob"].sum() == pytest.approx(expected, abs=1e-4)


def test_training_options(world: World, tmp_path: Path) -> None:
    command("train", world.members, "-o", tmp_path / "made.hmm")
    learned = sh.train(world.members, name="made").profile
    assert learned.name == "made"
    np.testing.assert_allclose(learned.match, sh.read_profile(tmp_path / "made.hmm").match, atol=1e-5)
    fixed = sh.train(PROTEINS, start=FAMILY, iterations=1, fix=["match-emissions:1-5"]).profile
    assert (fixed.match == sh.read_profile(FAMILY).match).all(1).tolist() == [True] * 5 + [False] * 55


@pytest.mark.parametrize("job", ["search", "scan"])
@pytest.mark.parametrize("options", [{}, {"mode": "glocal", "E": 0.5, "Z": 1e6}, {"T": 12, "incdomT": 30, "F1": 0.1}])
def test_search_and_scan(world: World, job: str, options: dict[str, object]) -> None:
    printed = read_tsv(command(job, world.profiles, world.database, "--tsv", "-", *flags(options)))
    result = getattr(sh, job)(world.profiles, world.database, **options)
    assert_printed_as(result.domains, printed, atol=0.0051, rtol=0.0051)
    assert result.hits["domains"].sum() == len(printed["domain"])
    assert result.queries["hits"].sum() == len(result.hits["bits"])
    assert [f"t{n}" for n in result.hits["sequence_index"]] == result.hits["sequence"].tolist()
    assert [f"family{n}" for n in result.hits["profile_index"]] == result.hits["profile"].tolist()


def test_search_agrees_with_pyhmmer(world: World) -> None:
    with pyhmmer.plan7.HMMFile(world.profiles) as file, pyhmmer.easel.SequenceFile(world.database, digital=True) as db:
        profiles, sequences = list(file), db.read_block()
    found = pyhmmer.hmmsearch(profiles, sequences, cpus=1, E=1e-3)
    theirs = {(hits.query.name, hit.name): hit.score for hits in found for hit in hits.reported}
    hits = sh.search(profiles, sequences, E=1e-3).hits
    assert len(theirs) > 500
    # HMMER prints one decimal.
    assert dict(zip(zip(hits["profile"], hits["sequence"], strict=True), hits["bits"], strict=True)) == pytest.approx(
        theirs, abs=0.1
    )


def test_scan_uses_pressed_files(world: World, tmp_path: Path) -> None:
    library = tmp_path / "library.hmm"
    library.write_bytes(world.profiles.read_bytes())
    member = sh.read_sequences([sh.read_sequences(world.members)[0]])
    expected = sh.scan(library, member).domains
    assert set(expected["profile"]) == {"family0"}
    # The text's last profile is damaged, so only the pressed files can give the result.
    library.write_bytes(b"?.".join(world.profiles.read_bytes().rsplit(b"0.", 1)))
    os.utime(library, (0, 0))
    with pytest.raises(sh.Error, match="family4"):
        sh.scan(library, member)
    with pyhmmer.plan7.HMMFile(world.profiles) as file:
        pyhmmer.hmmpress(file, library)
    assert_same(sh.scan(library, member).domains, expected, atol=1e-3, rtol=1e-3)
    with pytest.raises(sh.Error, match="read as DNA"):
        sh.scan(library, sh.read_sequences("ACGT", "dna"))


def test_filters_and_alignments_can_be_left_out() -> None:
    assert sh.search(FAMILY, PROTEINS).queries["passed_forward"][0] < 4
    result = sh.search(FAMILY, PROTEINS, filters=False, alignments=False)
    assert result.queries["passed_forward"].tolist() == [4]
    assert "aligned_sequence" not in result.domains


def test_check() -> None:
    for table in (sh.check(seed=2), sh.check(FAMILY, PROTEINS)):
        assert table["passed"].all()
        assert all(any(kernel.endswith(isa) for kernel in table["kernel"]) for isa in sh.supported_isas())


def test_check_counts_each_pair_once() -> None:
    profile = sh.read_profile(EXAMPLES / "flanked.profile")
    one, many = (sh.check([profile] * count, "GTG", threads=1)["comparisons"] for count in (1, 33))
    assert many.tolist() == (33 * one).tolist()


def test_the_stub_declares_what_the_module_has() -> None:
    def declared(body: list[ast.stmt]) -> set[str]:
        return {node.name for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name[0] != "_"}

    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    scopes = {_core: stub} | {getattr(_core, node.name): node for node in stub.body if isinstance(node, ast.ClassDef)}
    for scope, node in scopes.items():
        assert declared(node.body) == {name for name in vars(scope) if name[0] != "_"}
