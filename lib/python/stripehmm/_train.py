from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

from . import _core
from ._core import Profile, Sequences
from ._inputs import Part, ProfilesLike, SequencesLike, one_profile, parts_of, read_parts, warn
from ._options import Alphabet, Table, TrainOptions, split_reading, with_threads
from ._tiles import cancelling, cut, wanted_tasks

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
        pieces = [[piece] for piece in cut(parts, wanted_tasks(client, per_thread=1))]
        held += client.map(read_parts, pieces, alphabet=alphabet, pure=False)
        summaries = client.gather(client.map(_summary, list(held), pure=False))

        def count(profile: Profile, mode: dict[str, Any]) -> list[bytes]:
            futures = client.map(_count, list(held), profile=profile, options=mode | counting, pure=False)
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
        training, messages = client.submit(_train_whole, parts, alphabet, rest, pure=False).result()
    else:
        training, messages = _train_on_counts(parts, alphabet, rest, client)
    warn(messages)
    return training
