"""Bad input raises, with its cause."""

import contextlib
import pickle
import random
import typing
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import stripehmm as sh
from stripehmm import _options
from support import EXAMPLES, FAMILY, PROTEINS

DNA = EXAMPLES / "flanked.profile"

CALLS = {
    sh.score: _options.ScoreOptions,
    sh.search: _options.SearchOptions,
    sh.scan: _options.SearchOptions,
    sh.align: _options.AlignOptions,
    sh.decode: _options.DecodeOptions,
    sh.check: _options.CheckOptions,
    lambda profile, sequences, **options: sh.Scorer(profile, **options).score_batch(sequences): _options.ScorerOptions,
    lambda profile, sequences, **options: sh.train(sequences, start=profile, **options): _options.TrainOptions,
}
every_call = pytest.mark.parametrize("call", CALLS)


@every_call
@pytest.mark.parametrize(
    ("profile", "sequences", "kind", "message"),
    [
        ("missing.hmm", "ACD", FileNotFoundError, "missing.hmm"),
        (FAMILY, "missing.fa", FileNotFoundError, "missing.fa"),
        (FAMILY, "a\0.fa", ValueError, "null"),
        (FAMILY, EXAMPLES, sh.Error, "examples"),
        (PROTEINS, FAMILY, sh.Error, "proteins.fa: line 1"),
        ([], "ACD", sh.Error, "no profiles"),
        (3, "ACD", TypeError, "not int"),
        ([None], "ACD", TypeError, "not NoneType"),
        (FAMILY, [None], TypeError, "not NoneType"),
        (FAMILY, [float("nan")], TypeError, "not float"),
        (FAMILY, ("name", "ACD"), TypeError, "a pair could be"),
        (FAMILY, (b"name", b"ACD"), TypeError, "a pair could be"),
        (FAMILY, [str(PROTEINS)], sh.Error, "is a file: give Path"),
        (FAMILY, np.zeros(3, np.uint8), TypeError, "not uint8"),
        (FAMILY, np.array([["ACD", "EFG"]]), TypeError, "not ndarray"),
        (FAMILY, ["\ud800"], TypeError, "not text"),
        (FAMILY, {"x": "AC1D"}, sh.Error, '"x".*"1".*skip_bad=True'),
        (FAMILY, {"x": "AC.D"}, sh.Error, 'dots="gap"'),
        (FAMILY, {"x": "AC\n>y\nD"}, sh.Error, "position 4"),
        (FAMILY, {"x": "#N/A"}, sh.Error, "position 1"),
        (FAMILY, {"two words": "ACD"}, sh.Error, "one word"),
        (FAMILY, ["ACGT" * 30], sh.Error, "force_alphabet=True"),
        (DNA, sh.read_sequences(PROTEINS), sh.Error, "read as amino"),
    ],
)
def test_inputs(call: Callable[..., object], profile: object, sequences: object, kind: type, message: str) -> None:
    with pytest.raises(kind, match=message):
        call(profile, sequences)


@every_call
@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"colour": 1}, TypeError, "unknown option 'colour'"),
        ({"threads": 0}, sh.Error, "threads=0"),
        ({"threads": -1}, TypeError, "threads cannot be -1"),
        ({"threads": "2"}, TypeError, "threads cannot be '2'"),
    ],
)
def test_options(call: Callable[..., object], options: dict[str, object], kind: type, message: str) -> None:
    with pytest.raises(kind, match=message):
        call(FAMILY, "ACD", **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sh.score(FAMILY, "ACD", mode="Local"), 'expected one of "own" "local"'),
        (lambda: sh.score(FAMILY, "ACD", mode="swentry", swentry=2), "swentry"),
        (lambda: sh.score(FAMILY, "ACD", strand="both"), "no reverse strand"),
        (lambda: sh.score([FAMILY, DNA], "ACD"), "a profile is DNA"),
        (lambda: sh.Scorer(FAMILY).score("AC1"), "not in the amino alphabet"),
        (lambda: sh.Scorer([FAMILY, FAMILY]), "one profile"),
        (lambda: sh.search(FAMILY, "ACD", E=1, T=1), "only one of E, T"),
        (lambda: sh.search(FAMILY, "ACD", T=float("nan")), "T cannot be NaN"),
        (lambda: sh.decode(FAMILY, PROTEINS), "exactly one"),
        (lambda: sh.train([]), "no residues|no sequences"),
        (lambda: sh.train(PROTEINS, fix=["all"]), "match-emissions"),
        (lambda: sh.train(PROTEINS).profile.to_text("bracket"), "differ by node"),
    ],
)
def test_particular_causes(call: Callable[[], object], message: str) -> None:
    with pytest.raises(sh.Error, match=message):
        call()


def test_a_word_that_names_a_file_is_ambiguous(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("reads").write_text(PROTEINS.read_text())
    with pytest.raises(sh.Error, match="could be a file or residues"):
        sh.score(FAMILY, "reads")
    assert len(sh.score(FAMILY, Path("reads"))["bits"]) == 4


def test_skip_bad_skips_what_fasta_cannot_hold() -> None:
    with pytest.warns(sh.InputWarning) as caught:
        table = sh.score(FAMILY, {"a": "#N/A", "b c": "ACD", "d": "A1", "e": "ACD"}, skip_bad=True)
    assert table["sequence"].tolist() == ["e"]
    assert [str(warning.message).split('"')[1] for warning in caught] == ["a", "b c", "d"]


@every_call
def test_every_declared_option_is_known_and_survives_wild_values(call: Callable[..., object]) -> None:
    for name in typing.get_type_hints(CALLS[call]):
        if (call, name) == (sh.check, "seed"):
            continue
        call(DNA, "GTG", **{name: None})
        for value in (0, -1, 2**64, 1e308, float("nan"), float("inf"), "", b"x", [None], object()):
            with contextlib.suppress(sh.Error, TypeError):
                call(DNA, "GTG", **{name: value})


def test_damaged_text_and_pickles_never_crash() -> None:
    rng = random.Random(1)

    def damaged(data: bytes) -> bytes:
        at = rng.randrange(len(data))
        return data[:at] + rng.randbytes(rng.randrange(3)) + data[at + rng.choice([1, 1, 50, len(data)]) :]

    refused = 0
    for _ in range(300):
        try:
            profile = sh.read_profile(damaged(rng.choice([FAMILY, DNA]).read_bytes()))
            sh.search(profile, damaged(PROTEINS.read_bytes()))
        except sh.Error:
            refused += 1
    assert refused > 100
    with pytest.raises(sh.Error, match="checksum"):
        pickle.loads(pickle.dumps(sh.read_profile(FAMILY)).replace(b"famA", b"famB"))
    with pytest.raises(IndexError, match="sequence index"):
        sh.read_sequences(PROTEINS)[-5]
    with pytest.raises(TypeError):
        sh.Profile()
