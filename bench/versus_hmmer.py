#!/usr/bin/env python3
"""Times scoring, and then every command and call, beside Debian's HMMER, for docs/performance.md.

HMMER's kernels are in no Debian binary package, so its source package is fetched and built in a
scratch folder. That needs a deb-src entry, autoconf, make, dpkg-dev, libdivsufsort-dev and hmmer.
The table of commands needs hmmer2 and mafft too.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import command
import kernel_table
import wide
import workloads
from timing import show

ROOT = Path(__file__).resolve().parent.parent


def build_hmmer(folder: Path) -> Path:
    subprocess.run(["apt-get", "source", "-qq", "hmmer"], cwd=folder, check=True, stdout=sys.stderr)
    source = next(path for path in folder.glob("hmmer-*") if path.is_dir())
    for step in ("autoconf", "./configure", "make -C easel libeasel.a", "make -C src libhmmer.a"):
        subprocess.run(step.split(), cwd=source, check=True, stdout=subprocess.DEVNULL)
    return source


def build_ours(build: Path, hmmer: Path) -> None:
    for step in (
        ["-S", str(ROOT), "-B", str(build), f"-DSTRIPEHMM_HMMER_DIR={hmmer}"],
        ["--build", str(build), "-j", "2", "-t", "stripehmm_cli", "bench_versus_hmmer", "bench_wide"],
    ):
        subprocess.run(["cmake", *step], check=True, stdout=sys.stderr)


def runs_here(isa: str, program: Path) -> bool:
    widest = subprocess.check_output([program, "--version"], text=True).split()[-1]
    return kernel_table.ISAS.index(isa) >= kernel_table.ISAS.index(widest)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of pfam.hmm.gz and proteins.fa.gz")
    parser.add_argument("--build", type=Path, default=ROOT / "build-versus", help="where to build")
    parser.add_argument("--hmmer", type=Path, help="a built HMMER source tree to use instead")
    tables = [*workloads.NAMES, "score", "commands", "calls"]
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--isas", nargs="+", choices=kernel_table.ISAS, default=kernel_table.ISAS)
    parser.add_argument("--only", default="", help="time the cases whose name has this")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--plot", type=Path, help="draw the first table here; needs matplotlib")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    program, racer = options.build / "bin/stripehmm", options.build / "bench/bench_versus_hmmer"
    with tempfile.TemporaryDirectory() as scratch:
        build_ours(options.build, options.hmmer or build_hmmer(Path(scratch)))
        inputs = workloads.Workloads(options.data, Path(scratch))
        for workload in (name for name in options.tables if name in workloads.NAMES):
            for isa in (isa for isa in options.isas if runs_here(isa, program)):
                cases = [f"{isa}/{case}" for case in kernel_table.TARGETS if options.only in case]
                timings = kernel_table.measure(racer, inputs.pairs(workload), cases, options.rounds)
                show(f"{workload}, {isa}", kernel_table.table(timings, workload))
                if options.plot:
                    kernel_table.plot(timings, options.plot)
                    options.plot = None
        if "score" in options.tables:
            show("score", command.table(program, inputs, options.only, options.rounds))
        for kind, timed in (("commands", program), ("calls", options.build / "bench/bench_wide")):
            if kind in options.tables:
                wide.show_tables(kind, timed, inputs, options.only)


if __name__ == "__main__":
    main()
