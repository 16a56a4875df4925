import io

import numpy as np
import pytest
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import stripehmm as sh
from stripehmm import plot
from support import FAMILY, PROTEINS, records

# A name that matplotlib would take for bad mathematics.
NAME = r"$\x$"
MEMBER = records(PROTEINS)["s1"]


@pytest.fixture
def ax() -> Axes:
    return Figure().subplots()


def render(ax: Axes) -> None:
    ax.figure.savefig(io.BytesIO(), format="png")


def test_a_long_posterior_map_keeps_its_path(ax: Axes) -> None:
    plot.posterior_map(sh.decode(FAMILY, {NAME: "E" * 9000 + MEMBER}), ax)
    render(ax)
    image = ax.images[0].get_array()
    assert image.max(1)[5:-5].min() > 0.9
    assert image[:, :390].max() < 0.01
    with pytest.raises(sh.Error, match="states=True"):
        plot.posterior_map(sh.decode(FAMILY, MEMBER, states=False), ax)


def test_entry_and_exit_each_sum_to_one_hit(ax: Axes) -> None:
    render(plot.entry_exit(sh.decode(FAMILY, {NAME: MEMBER[30:]}, mode="swentry"), ax))
    _, entry, leaving = (patch.get_data().values for patch in ax.patches)
    np.testing.assert_allclose([entry.sum(), leaving.sum()], 1, atol=1e-4)
    assert 1 < entry.argmax() < leaving.argmax()


def test_domains_lie_where_they_align(ax: Axes) -> None:
    result = sh.search(FAMILY, [(NAME, MEMBER * 2), ("twin", MEMBER), ("twin", MEMBER)])
    render(plot.domains(result, NAME, ax))
    assert [bar.get_x() + 0.5 for bar in ax.patches[1::2]] == result.domains["ali_from"][:2].tolist()
    for sequence, message in (("absent", "no reported domain"), ("twin", "several")):
        with pytest.raises(sh.Error, match=message):
            plot.domains(result, sequence, ax)


def test_training_curve_on_a_new_figure(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(plot.plt.rcParams, "backend", "agg")
    training = sh.train(PROTEINS, start=FAMILY, iterations=3)
    ax = plot.training_curve(training)
    render(ax)
    assert ax.lines[0].get_ydata().tolist() == training.history["log_prob"].tolist()
