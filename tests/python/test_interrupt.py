"""Long calls leave the GIL free, and Ctrl-C ends them."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import FAMILY, PROTEINS

# Another thread reports once the call is under way, which it can only do if the GIL is free.
SCRIPT = """
import signal, sys, threading
import stripehmm as sh
profile, member, pipe = sh.read_profile(sys.argv[1]), sh.read_sequences(sys.argv[2])[0][1], sys.argv[3]
many, huge = sh.read_sequences([member * 20] * 20_000), member * 400_000
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
threading.Timer(0.2, print, ["running"]).start()
try:
    {call}
except KeyboardInterrupt:
    print("interrupted")
    print(round(sh.Scorer(profile).score(member)))
"""


@pytest.mark.parametrize(
    "call",
    [
        "sh.score(profile, many, kernel='reference')",
        "sh.score(profile, pipe)",
        "sh.Scorer(profile, kernel='reference').score(huge)",
        "sh.search(profile, many)",
        "sh.scan(profile, many)",
        "sh.align(profile, many, kernel='reference')",
        "sh.decode(profile, member * 100_000, states=False)",
        "sh.train(many, start=profile)",
        "sh.check(profile, many)",
        "sh.read_profile(pipe)",
        "profile.write(pipe)",
    ],
)
def test_ctrl_c(call: str, tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "silent.fa")
    arguments = [sys.executable, "-u", "-c", SCRIPT.format(call=call), FAMILY, PROTEINS, tmp_path / "silent.fa"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "running\n"
            sent = time.monotonic()
            process.send_signal(signal.SIGINT)
            assert process.stdout.readline() == "interrupted\n"
            assert time.monotonic() - sent < 1
            assert process.stdout.read() == "146\n"
            assert process.wait() == 0
        finally:
            process.kill()
