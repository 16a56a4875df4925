from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

from . import _core
from ._cluster import Piece, cancelling, cut, file_size, thread_count
from ._core import Profile, Sequences
from ._options import Alphabet, Table, TrainOptions, split_reading, with_threads
from ._profiles import ProfilesLike, one_profile
from ._sequences import Part, SequencesLike, parts_of, read_parts, warn

if TYPE_CHECKING:
    from distributed import Client

Held = tuple[Sequences, list[str]]


@dataclass(frozen=True, eq=False)
class Training:
    profile: Profile
    history: Table = field(repr=False)
    """`iteration`, `nodes`, `log_prob` and `objective`, which adds the log prior."""


def _train_whole(parts: list[Part], alphabet: str | None, options: dict[str, Any]) -> tuple[Training, list[str]]:
    sequences, messages = read_parts(parts, alphabet)
    return Training(*_core.train(sequences, options)), messages


def _train_pieces(pieces: list[Piece], alphabet: str | None, options: dict[str, Any]) -> tuple[Training, list[str]]:
    return _train_whole([piece.checked() for piece in pieces], alphabet, options)


def _train_on_worker(
    parts: list[Part], alphabet: str | None, options: dict[str, Any], client: "Client"
) -> tuple[Training, list[str]]:
    with cancelling(client) as futures:
        pieces = [Piece(part, file_size(part.data)) for part in parts]
        run = client.submit(_train_pieces, pieces, alphabet, options, pure=False)
        futures.append(run)
        return run.result()


def _read(piece: Piece, alphabet: str | None) -> Held:
    return read_parts([piece.checked()], alphabet)


def _summary(held: Held) -> tuple[int, list[str]]:
    return len(held[0]), held[1]


def _count(held: Held, profile: Profile, options: dict[str, Any]) -> bytes:
    return _core.count(held[0], profile, options)


def _train_on_counts(
    parts: list[Part], alphabet: str | None, options: dict[str, Any], client: "Client"
) -> tuple[Training, list[str]]:
    """Workers keep their parts, and count them once for each update."""
    counting = {name: options.get(name) for name in ("threads", "kernel", "isa")}
    with cancelling(client) as held:
        # Each task is paid for in every iteration, so there are few.
        held += client.map(_read, cut(parts, thread_count(client)), alphabet=alphabet, pure=False)
        summaries = client.gather(client.map(_summary, held, pure=False))

        def count(profile: Profile, mode: dict[str, Any]) -> list[bytes]:
            futures = client.map(_count, held, profile=profile, options=mode | counting, pure=False)
            return list(client.gather(futures))

        training = Training(*_core.train_on_counts(count, sum(size for size, _ in summaries), options))
    return training, [message for _, messages in summaries for message in messages]


def train(
    sequences: SequencesLike,
    *,
    start: ProfilesLike | None = None,
    alphabet: Alphabet | None = None,
    client: "Client | None" = None,
    **options: Unpack[TrainOptions],
) -> Training:
    """Learns a profile from unaligned sequences or, given a start, runs Baum-Welch from it."""
    reading, rest = split_reading(options)
    if alphabet is not None:
        reading["force_alphabet"] = True
    if start is not None:
        rest["start"] = one_profile(start)
        alphabet = alphabet or rest["start"].alphabet
    parts = parts_of(sequences, reading)
    if client is None:
        training, messages = _train_whole(parts, alphabet, with_threads(rest))
    elif start is None or options.get("schedule") == "conditional" or alphabet != rest["start"].alphabet:
        training, messages = _train_on_worker(parts, alphabet, rest, client)
    else:
        training, messages = _train_on_counts(parts, alphabet, rest, client)
    warn(messages)
    return training
