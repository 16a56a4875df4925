"""The keyword options of each call. One that is absent or None takes the library's default."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import NDArray

# Columns by name, as pandas.DataFrame and pyarrow.table take them.
Table = dict[str, NDArray[Any]]
Alphabet = Literal["amino", "dna", "rna"]


class ModeOptions(TypedDict, total=False):
    mode: Literal["own", "local", "glocal", "global", "swentry"] | None
    hits: Literal["single", "multi"] | None
    swentry: float | None
    swexit: float | None
    exit: Literal["constant", "aggregate"] | None
    ambiguity: Literal["mean_score", "sum"] | None


class ReadingOptions(TypedDict, total=False):
    dots: Literal["final_stop", "gap", "stop"] | None
    skip_bad: bool
    force_alphabet: bool


class MachineOptions(TypedDict, total=False):
    threads: int | None
    isa: Literal["sse", "avx2", "avx512", "neon"] | None


class KernelOptions(ModeOptions, MachineOptions, total=False):
    kernel: Literal["auto", "log", "reference"] | None


class ScorerOptions(KernelOptions, total=False):
    algorithm: Literal["forward", "backward", "viterbi"] | None


class ScoreOptions(ScorerOptions, ReadingOptions, total=False):
    strand: Literal["forward", "reverse", "both"] | None


class DecodeOptions(KernelOptions, ReadingOptions, total=False):
    states: bool


class AlignOptions(KernelOptions, ReadingOptions, total=False):
    path: Literal["accuracy", "viterbi", "sample"] | None
    seed: int | None


class TrainOptions(KernelOptions, ReadingOptions, total=False):
    name: str | None
    format: Literal["hmmer3", "bracket"] | None
    iterations: int | None
    schedule: Literal["joint", "shared-first", "conditional"] | None
    prior: bool
    fix: Sequence[str] | None
    tie: bool


class LibraryOptions(ModeOptions, MachineOptions, total=False):
    filters: bool
    F1: float | None


class SearchOptions(LibraryOptions, ReadingOptions, total=False):
    E: float | None
    T: float | None
    domE: float | None
    domT: float | None
    incE: float | None
    incT: float | None
    incdomE: float | None
    incdomT: float | None
    bit_cutoffs: Literal["gathering", "trusted", "noise"] | None
    Z: float | None
    domZ: float | None
    F2: float | None
    F3: float | None
    bias_filter: bool
    null2: bool
    alignments: bool
    seed: int | None


class CheckOptions(ReadingOptions, total=False):
    threads: int | None
    seed: int | None


def with_threads(options: Mapping[str, Any]) -> dict[str, Any]:
    """By default, a thread for each CPU that this process may use."""
    threads = options.get("threads")
    return {**options, "threads": len(os.sched_getaffinity(0)) if threads is None else threads}


def split_reading(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The reading options, and the rest."""
    rest = dict(options)
    return {name: rest.pop(name) for name in ReadingOptions.__optional_keys__ if name in rest}, rest
