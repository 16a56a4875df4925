"""The files that have broken other tools, through each call."""

import subprocess
import sys
from collections.abc import Callable

import numpy as np
import pytest

import stripehmm as sh
from support import ALLOWED_BITS, SHARED, assert_same, needs_shared_data

pytestmark = needs_shared_data
INPUTS = SHARED / "inputs"

Call = Callable[..., sh.Table]
CALLS: dict[str, Call] = {
    "score": sh.score,
    "search": lambda *files, **options: sh.search(*files, **options).domains,
    "scan": lambda *files, **options: sh.scan(*files, **options).domains,
    "align": sh.align,
    "train": lambda profile, sequences, **options: sh.train(sequences, start=profile, iterations=1, **options).history,
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@every_call
@pytest.mark.parametrize(
    "case",
    [
        "alphabet-guess model.hmm as-rna.fa",
        *(f"crlf-bom model.hmm {name}.fa" for name in ("bom", "cr-only", "crlf", "glued")),
        *(f"crlf-bom {name}.hmm clean.fa" for name in ("bom", "crlf")),
        "dash-in-sequence model.hmm dash.fa",
        *(f"missing-header-line {name}.hmm clean.fa" for name in ("no-date", "blank-desc")),
        "rare-letters model.hmm lower.fa",
        "unnormalised-model last-node-md.hmm clean.fa",
    ],
)
def test_the_same_as_clean(call: Call, case: str) -> None:
    folder, profile, sequences = case.split()
    clean = call(INPUTS / folder / "model.hmm", INPUTS / folder / "clean.fa")
    files = (INPUTS / folder / profile, INPUTS / folder / sequences)
    assert_same(call(*files), clean)
    assert_same(call(*(path.read_bytes().decode() for path in files)), clean)


@every_call
@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("alphabet-guess protein.hmm clean.fa", "force_alphabet=True"),
        ("digits-in-sequence model.hmm digits.fa", 'digits.fa: line 8.*"chainQ"'),
        ("missing-header-line no-alph.hmm clean.fa", "line 16.*ALPH"),
        ("missing-header-line no-hmm-line.hmm clean.fa", "line 17.*HMM line"),
        ("truncated-download cut-in-header.hmm clean.fa", '"famB".*truncated'),
        ("truncated-download cut-mid-model.hmm clean.fa", '"famB".*truncated'),
        ("truncated-download no-terminator.hmm clean.fa", '"famA".*truncated'),
        ("truncated-download model.hmm cut.fa.gz", "cut.fa.gz.*truncated"),
        ("unnormalised-model far-off.hmm clean.fa", "node 1"),
    ],
)
def test_refused(call: Call, case: str, message: str) -> None:
    folder, profile, sequences = case.split()
    with pytest.raises(sh.Error, match=message):
        call(INPUTS / folder / profile, INPUTS / folder / sequences)


@every_call
def test_skipped_records_are_listed(call: Call) -> None:
    folder = INPUTS / "digits-in-sequence"
    with pytest.warns(sh.InputWarning, match="chainQ") as caught:
        table = call(folder / "model.hmm", folder / "digits.fa", skip_bad=True)
    assert [warning.filename for warning in caught] == [__file__]
    assert_same(table, call(folder / "model.hmm", folder / "clean.fa"))


@pytest.mark.parametrize(
    ("case", "bits"),
    [
        ("duplicate-names model.hmm dup-seq.fa", [145.8, 127.5, 1.7, 1.4]),
        ("empty-file model.hmm empty.fa", []),
        ("rare-letters model.hmm rare.fa", [145.8, 108.4, 1.7, 1.4]),
        ("stop-codon-star model.hmm internal.fa", [145.8, 106.6, 1.7, 1.4]),
        ("stop-codon-star model.hmm terminal.fa", [145.8, 127.4, 1.6, 1.4]),
        ("unnormalised-model slightly-off.hmm clean.fa", [145.7, 127.3, 1.7, 1.4]),
    ],
)
def test_scored_as_in_hmmer(case: str, bits: list[float]) -> None:
    folder, profile, sequences = case.split()
    # HMMER prints one decimal.
    np.testing.assert_allclose(
        sh.score(INPUTS / folder / profile, INPUTS / folder / sequences)["bits"], bits, atol=0.052
    )


def test_gzip_with_two_queries() -> None:
    folder = INPUTS / "gzip-two-queries"
    for call in (CALLS["score"], CALLS["search"]):
        assert_same(call(folder / "two.hmm", folder / "clean.fa.gz"), call(folder / "two.hmm", folder / "clean.fa"))


def test_missing_cutoffs_and_calibration() -> None:
    with pytest.raises(sh.Error, match="no GA cutoff in profile famB"):
        sh.search(INPUTS / "missing-ga-cutoff/second-lacks-ga.hmm", "ACD", bit_cutoffs="gathering")
    folder = INPUTS / "no-stats-lines"
    found, clean = (sh.search(folder / name, folder / "clean.fa").hits for name in ("no-stats.hmm", "model.hmm"))
    assert found["bits"].tolist() == clean["bits"].tolist() != []


def test_very_long_and_very_short_targets() -> None:
    folder = INPUTS / "over-100k"
    text = subprocess.run([sys.executable, folder / "gen.py", "150000"], check=True, capture_output=True).stdout
    exact = sh.score(folder / "model.hmm", text, kernel="reference")
    assert_same(sh.score(folder / "model.hmm", text), exact, atol=ALLOWED_BITS)
    assert sh.score(folder / "model.hmm", INPUTS / "very-short-targets/short.fa")["length"].tolist() == [1, 2, 82, 70]


def test_one_of_several_tandem_copies_is_aligned_whole() -> None:
    folder = INPUTS / "tandem-copies-align"
    for row in sh.align(folder / "model.hmm", folder / "copies.fa")["aligned"]:
        assert sum(map(str.isupper, row)) > 280
