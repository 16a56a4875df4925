"""The examples of docs/python.md run as they stand there."""

import re
import shutil
from pathlib import Path

import pytest

from support import EXAMPLES


def test_examples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    blocks = re.findall(r"```python\n(.*?)```", (EXAMPLES.parent / "python.md").read_text(), re.DOTALL)
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    exec("".join(blocks), {})
    assert re.search(r"s1 +13 +72 ", capsys.readouterr().out)
    assert Path("posteriors.png").read_bytes().startswith(b"\x89PNG")
