"""The interpreter survives its own end, a fork and a limit on memory."""

import os
import subprocess
import sys

import pytest

from support import FAMILY, PROTEINS

PRELUDE = """
import os, pickle, resource, sys, threading, time
import stripehmm as sh
profile, member = sh.read_profile(sys.argv[1]), sh.read_sequences(sys.argv[2])[0][1]

def status_of_child(call, spare_bytes=None):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if spare_bytes is not None:
        limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + spare_bytes
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    try:
        call()
        os._exit(0)
    except MemoryError:
        os._exit(12)
"""


def run(script: str) -> str:
    """With one arena, malloc has no spare address space."""
    environment = {**os.environ, "MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}
    arguments = [sys.executable, "-c", PRELUDE + script, FAMILY, PROTEINS]
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("call", ["scorer.score(member)", "sh.search(profile, member)", "sh.train([member] * 9)"])
def test_a_daemon_thread_is_in_a_call_at_the_end(call: str) -> None:
    script = f"""
scorer, started = sh.Scorer(profile), threading.Event()
def work():
    while True:
        {call}
        started.set()
threading.Thread(target=work, daemon=True).start()
print(started.wait())
"""
    assert run(script) == "True\n"


def test_calls_work_after_a_fork() -> None:
    script = """
search = lambda: sh.search(profile, [member] * 2000, threads=2).hits["bits"].tolist()
expected = search()
print(status_of_child(lambda: search() == expected or os._exit(1)), search() == expected)
"""
    assert run(script) == "0 True\n"


@pytest.mark.parametrize(
    "call",
    [
        "sh.scan([profile] * 1000, member, threads=2)",
        "sh.align(profile, [member] * 3000, threads=4)",
        "sh.decode(profile, member * 500)",
        "pickle.loads(pickle.dumps(sh.read_profiles([profile] * 500)))",
    ],
)
def test_memory_runs_out(call: str) -> None:
    script = f"print(sorted({{status_of_child(lambda: {call}, size << 20) for size in (0, 2, 8, 12, 20, 40, 900)}}))"
    assert run(script) == "[0, 12]\n"
