import random
from dataclasses import dataclass
from pathlib import Path

import pytest

import stripehmm as sh

pytest.register_assert_rewrite("support")

AMINO = "ACDEFGHIKLMNPQRSTVWY"


@dataclass(frozen=True)
class World:
    """Five families, a database with members and strangers, and a file of one family's members."""

    profiles: Path
    database: Path
    members: Path


@pytest.fixture(scope="session")
def world(tmp_path_factory: pytest.TempPathFactory) -> World:
    rng = random.Random(1)

    def noise(length: int) -> str:
        return "".join(rng.choices(AMINO, k=length))

    def mutant(ancestor: str, rate: float) -> str:
        return "".join(letter if rng.random() > rate else noise(rng.choice([0, 1, 1, 1, 2])) for letter in ancestor)

    def target(ancestors: list[str]) -> str:
        domains = rng.choices(ancestors, k=rng.choice([0] * 20 + [1, 2]))
        return noise(rng.randrange(300)) + "".join(mutant(each, rng.uniform(0.2, 0.8)) + noise(20) for each in domains)

    folder = tmp_path_factory.mktemp("world")
    made = World(folder / "profiles.hmm", folder / "database.fa", folder / "members.fa")
    ancestors = [noise(length) for length in (90, 30, 150, 45, 60)]
    profiles = [
        sh.train([mutant(ancestor, 0.3) for _ in range(20)], name=f"family{n}").profile
        for n, ancestor in enumerate(ancestors)
    ]
    made.profiles.write_text("".join(profile.to_text() for profile in profiles))
    made.database.write_text("".join(f">t{n} target {n}\n{target(ancestors)}\n" for n in range(12_000)))
    made.members.write_text("".join(f">m{n}\n{mutant(ancestors[0], 0.4)}\n" for n in range(6_000)))
    return made
