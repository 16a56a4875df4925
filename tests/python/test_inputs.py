"""Every way to give profiles and sequences has the result that files have."""

import copy
import gzip
import io
import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyhmmer
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import stripehmm as sh
from support import EXAMPLES, FAMILY, PROTEINS, SHARED, assert_same, needs_shared_data, records


def easel(digital: bool) -> object:
    with pyhmmer.easel.SequenceFile(PROTEINS, digital=digital) as file:
        return file.read_block()


def plan7() -> pyhmmer.plan7.HMM:
    with pyhmmer.plan7.HMMFile(FAMILY) as file:
        return file.read()


def temporary_file() -> object:
    file = tempfile.NamedTemporaryFile()  # noqa: SIM115
    Path(file.name).write_bytes(PROTEINS.read_bytes())
    return file


NAMED = {
    "str path": lambda: str(PROTEINS),
    "text": PROTEINS.read_text,
    "bytes": PROTEINS.read_bytes,
    "gzip bytes": lambda: gzip.compress(PROTEINS.read_bytes()),
    "file object": lambda: io.StringIO(PROTEINS.read_text()),
    "temporary file": temporary_file,
    "bytearray": lambda: bytearray(PROTEINS.read_bytes()),
    "old Mac text": lambda: (";comment\n" + PROTEINS.read_text()).replace("\n", "\r"),
    "dict of bytes": lambda: {name.encode(): text.encode() for name, text in records(PROTEINS).items()},
    "dict": lambda: records(PROTEINS),
    "pairs": lambda: iter(records(PROTEINS).items()),
    "pandas": lambda: pd.Series(records(PROTEINS)),
    "Biopython": lambda: SeqIO.parse(PROTEINS, "fasta"),
    "Biopython dict": lambda: SeqIO.to_dict(SeqIO.parse(PROTEINS, "fasta")),
    "pyhmmer text": lambda: easel(digital=False),
    "pyhmmer digital": lambda: easel(digital=True),
    "pyhmmer file": lambda: pyhmmer.easel.SequenceFile(PROTEINS),
    "encoded": lambda: sh.read_sequences(PROTEINS),
    "pickled": lambda: pickle.loads(pickle.dumps(sh.read_sequences(PROTEINS))),
}


@pytest.mark.parametrize("make", NAMED.values(), ids=NAMED)
def test_named_sequences(make: Callable[[], object]) -> None:
    assert_same(sh.score(FAMILY, make()), sh.score(FAMILY, PROTEINS))
    assert_same(sh.search(FAMILY, make()).domains, sh.search(FAMILY, PROTEINS).domains)
    assert_same(sh.align(FAMILY, make()), sh.align(FAMILY, PROTEINS))


def test_one_sequence_in_any_form() -> None:
    text = records(PROTEINS)["s1"]
    scorer = sh.Scorer(FAMILY)
    expected = sh.score(FAMILY, PROTEINS)["bits"][0]
    gapped = f"{text[:9].lower()}--\r\n {text[9:]}"
    for form in (text, gapped, Seq(text), SeqRecord(Seq(gapped)), easel(True)[0], easel(False)[0]):
        assert scorer.score(form) == expected
        assert sh.score(FAMILY, form)["bits"].tolist() == [expected]
    for batch in (["AC", text], np.array(["AC", text]), np.array([text, "D", "AC"], "S")[::-2], (Seq("AC"), text, "D")):
        assert scorer.score_batch(batch)[1] == expected
    assert sh.score(FAMILY, ["", text])["sequence"].tolist() == ["0", "1"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: FAMILY.read_text().replace("\n", "\r"),
        FAMILY.read_text,
        FAMILY.read_bytes,
        plan7,
        lambda: [plan7()],
        lambda: pyhmmer.plan7.HMMFile(FAMILY),
        FAMILY.open,
    ],
)
def test_profiles_in_any_form(make: Callable[[], object]) -> None:
    # pyhmmer holds floats, and writes five decimals.
    assert_same(sh.score(make(), PROTEINS), sh.score(FAMILY, PROTEINS), atol=1e-3)


def test_several_files_are_one_database(tmp_path: Path) -> None:
    first, mark, second = PROTEINS.read_text().partition(">s2")
    paths = [tmp_path / "a.fa", tmp_path / "empty.fa", tmp_path / "b.fa"]
    for path, text in zip(paths, (first, "", mark + second), strict=True):
        path.write_text(text)
    assert_same(sh.score([FAMILY, FAMILY], paths), sh.score(FAMILY.read_text() * 2, PROTEINS))
    assert_same(sh.search(FAMILY, paths).hits, sh.search(FAMILY, PROTEINS).hits)
    assert_same(sh.align(FAMILY, paths), sh.align(FAMILY, PROTEINS))


def test_descriptions_and_odd_names_stay_text() -> None:
    text = records(PROTEINS)["s1"]
    record = SeqRecord(Seq(text), id="é>#", description="é># two\n>lines")
    hits = sh.search(FAMILY, [record]).hits
    assert (hits["sequence"].tolist(), hits["sequence_description"].tolist()) == (["é>#"], ["two >lines"])
    assert sh.align(FAMILY, [record])["sequence"].tolist() == ["é>#"]
    for latin in (b">caf\xe9\nACD\n", ">caf\udce9\nACD\n", {b"caf\xe9": "ACD"}, {"caf\udce9": "ACD"}):
        assert pa.table(sh.score(FAMILY, latin))["sequence"].to_pylist() == ["caf\\xe9"]


def test_no_sequences_suit_every_alphabet() -> None:
    assert sh.score(EXAMPLES / "flanked.profile", sh.read_sequences([]))["bits"].size == 0


@pytest.mark.parametrize("sequences", [PROTEINS, []], ids=["some", "none"])
def test_pandas_and_arrow_take_tables(sequences: object) -> None:
    result = sh.search(FAMILY, sequences)
    for table in (sh.score(FAMILY, sequences), sh.align(FAMILY, sequences), result.hits, result.domains):
        assert pd.DataFrame(table).to_dict("list") == pa.table(table).to_pydict()
        assert pa.table(table).column_names == list(table)
        assert (len(table["sequence"]) > 0) == bool(sequences)


def test_profile_attributes() -> None:
    profile = sh.read_profile(FAMILY)
    assert (profile.name, profile.alphabet, len(profile)) == ("famA", "amino", 60)
    np.testing.assert_allclose(profile.match, np.asarray(plan7().match_emissions)[1:], atol=1e-5)
    theirs = np.asarray(plan7().transition_probabilities)
    np.testing.assert_allclose(np.column_stack(list(profile.transitions.values())), theirs, atol=1e-5)
    assert profile.consensus.upper() == "".join(profile.letters[n] for n in profile.match.argmax(1))


def test_profiles_are_written_and_read_back(tmp_path: Path) -> None:
    for name in ("family.hmm", "flanked.profile"):
        profile = sh.read_profile(EXAMPLES / name)
        profile.write(tmp_path / "copy.gz")
        np.testing.assert_allclose(sh.read_profile(tmp_path / "copy.gz").match, profile.match, atol=1e-5)
    assert "STATS LOCAL" in sh.read_profile(EXAMPLES / "swentry.profile").to_text("hmmer3")


def test_pickles_are_exact() -> None:
    for profile in (*sh.read_profiles([FAMILY, EXAMPLES / "geometric.profile"]), sh.train(PROTEINS).profile):
        assert pickle.loads(pickle.dumps(profile)) == profile == copy.deepcopy(profile)
        assert profile != sh.read_profile(EXAMPLES / "flanked.profile")
    scorer = sh.Scorer(FAMILY, mode="glocal")
    assert pickle.loads(pickle.dumps(scorer)).score("ACD") == scorer.score("ACD") != sh.Scorer(FAMILY).score("ACD")
    result = sh.search(FAMILY, PROTEINS)
    assert_same(pickle.loads(pickle.dumps(result)).domains, result.domains)


@needs_shared_data
def test_real_profiles_of_every_format_are_pickled() -> None:
    data = SHARED / "data"
    profiles = sh.read_profiles([data / "pfam.hmm.gz", data / "galosh/dna-100.prof", *data.glob("hmmer2/*")])
    assert pickle.loads(pickle.dumps(profiles)) == profiles
    assert set(profiles[0].cutoffs) == {"gathering", "trusted", "noise"}
