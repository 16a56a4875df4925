import csv
import os
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest

from stripehmm import Table

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
FAMILY = EXAMPLES / "family.hmm"
PROTEINS = EXAMPLES / "proteins.fa"
SHARED = Path(os.environ.get("STRIPEHMM_SHARED_DATA", "no-data"))

needs_shared_data = pytest.mark.skipif(not (SHARED / "expected").is_dir(), reason="STRIPEHMM_SHARED_DATA is not set")

# What every kernel keeps to, for scores of ordinary size.
ALLOWED_BITS = 0.002


def command(*arguments: object) -> str:
    """The output of the installed command."""
    program = Path(sysconfig.get_path("scripts"), "stripehmm")
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def read_tsv(text: str) -> dict[str, list[str]]:
    header, *rows = csv.reader(text.splitlines(), delimiter="\t")
    return {name: [row[n] for row in rows] for n, name in enumerate(header)}


def records(path: Path) -> dict[str, str]:
    return {name: "".join(lines) for name, *lines in map(str.split, path.read_text().split(">")[1:])}


def assert_same(found: Table, expected: Table, atol: float = 0, rtol: float = 0) -> None:
    assert list(found) == list(expected)
    for name, column in expected.items():
        assert found[name].dtype == column.dtype, name
        if column.dtype.kind == "f":
            np.testing.assert_allclose(found[name], column, rtol, atol, err_msg=name)
        else:
            assert found[name].tolist() == column.tolist(), name


def assert_printed_as(table: Table, printed: dict[str, list[str]], atol: float, rtol: float = 0) -> None:
    """Each of the command's columns is in the table."""
    for name, texts in printed.items():
        assert texts, name
        if table[name].dtype.kind == "f":
            np.testing.assert_allclose(table[name], np.array(texts, float), rtol, atol, err_msg=name)
        else:
            assert [str(value).lower() for value in table[name]] == [text.lower() for text in texts], name
