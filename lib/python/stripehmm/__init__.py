"""Score, align and search sequences with profile HMMs. Pictures are in `stripehmm.plot`."""

from ._check import check
from ._core import Error, Profile, Sequences, __version__, supported_isas
from ._decode import Decoding, align, align_text, decode
from ._options import Table
from ._profiles import PreparedLibrary
from ._read import read_profile, read_profiles, read_sequences
from ._score import Scorer, score
from ._search import SearchResult, scan, search
from ._sequences import InputWarning
from ._train import Training, train

__all__ = [
    "Decoding",
    "Error",
    "InputWarning",
    "PreparedLibrary",
    "Profile",
    "Scorer",
    "SearchResult",
    "Sequences",
    "Table",
    "Training",
    "__version__",
    "align",
    "align_text",
    "check",
    "decode",
    "read_profile",
    "read_profiles",
    "read_sequences",
    "scan",
    "score",
    "search",
    "supported_isas",
    "train",
]
