"""Pictures of results. They need the extra `stripehmm[plot]`.

Each function draws on `ax`, or on a new pyplot figure, and returns the axes.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from . import Decoding, Error, SearchResult, Training

__all__ = ["domains", "entry_exit", "posterior_map", "training_curve"]

_MOST_PIXELS = 400


def _axes(ax: Axes | None, title: str, x: str, y: str, height: float = 3.2) -> Axes:
    ax = ax or plt.subplots(figsize=(7, height), layout="constrained")[1]
    ax.set_title(title, loc="left", fontsize="medium", parse_math=False)
    ax.set(xlabel=x, ylabel=y)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax


def _title(decoding: Decoding) -> str:
    return f"Sequence {decoding.sequence} against {decoding.profile}: {decoding.bits:.1f} bits"


def _shrink(image: NDArray[np.float32]) -> NDArray[np.float32]:
    """Keeps the maximum of each block, since averaging would fade a path that is one cell wide."""
    for axis, size in enumerate(image.shape):
        if size > _MOST_PIXELS:
            image = np.maximum.reduceat(image, np.arange(_MOST_PIXELS) * size // _MOST_PIXELS, axis)
    return image


def posterior_map(decoding: Decoding, ax: Axes | None = None) -> Axes:
    """The probability that each node emits each residue, by its match or its insert state."""
    if decoding.match is None or decoding.insert is None or decoding.match.size == 0:
        raise Error("a posterior map needs a sequence with residues, decoded with states=True")
    ax = _axes(ax, _title(decoding), "Residue", "Node")
    residues, nodes = decoding.match.shape
    image = ax.imshow(
        _shrink(decoding.match + decoding.insert).T,
        extent=(0.5, residues + 0.5, 0.5, nodes + 0.5),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        cmap="Blues",
        norm=PowerNorm(0.4, 0, 1),
    )
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.figure.colorbar(image, ax=ax, label="Posterior", ticks=[0, 0.01, 0.1, 0.5, 1], format="%g", pad=0.02)
    return ax


def entry_exit(decoding: Decoding, ax: Axes | None = None) -> Axes:
    """Where along the model hits have their first match and their last, over how much each node is used."""
    ax = _axes(ax, _title(decoding), "Node", "Expected count")
    nodes = decoding.nodes
    edges = np.arange(len(nodes["node"]) + 1) + 0.5
    ax.stairs(nodes["match"], edges, fill=True, color="0.9", label="Match")
    for route, color in (("entry", "C0"), ("exit", "C1")):
        counts = nodes[f"direct_{route}"] + nodes[f"wing_{route}"]
        ax.stairs(counts, edges, fill=True, facecolor=color, edgecolor=color, linewidth=0.8, label=route.title())
    ax.margins(x=0.01, y=0.2)
    ax.legend(loc="upper center", ncols=3, frameon=False)
    return ax


def domains(result: SearchResult, sequence: str | int, ax: Axes | None = None) -> Axes:
    """The reported domains of one sequence, by its name or its index, with a lane for each profile.

    A bar is an alignment, on its paler envelope. One that is not included is hollow.
    """
    chosen = result.domains["sequence" if isinstance(sequence, str) else "sequence_index"] == sequence
    found = {name: column[chosen] for name, column in result.domains.items()}
    if not chosen.any():
        raise Error(f"sequence {sequence!r} has no reported domain")
    if len(set(found["sequence_index"])) > 1:
        raise Error(f"several sequences are named {sequence!r}: give a sequence_index")
    order = np.argsort(found["ali_from"], kind="stable")
    lanes = dict(zip(found["profile_index"][order], found["profile"][order], strict=True))
    ax = _axes(ax, f"Domains of {found['sequence'][0]}, with their bits", "Residue", "", 1.1 + 0.45 * len(lanes))
    length = found["sequence_length"][0]
    for lane, profile in enumerate(lanes):
        color = f"C{lane}"
        ax.hlines(lane, 0.5, length + 0.5, "0.8", linewidth=1, zorder=0)
        for n in np.flatnonzero(found["profile_index"] == profile):
            first, last = found["env_from"][n], found["env_to"][n]
            ax.barh(lane, last - first + 1, 0.4, first - 0.5, color=color, alpha=0.3)
            first, last = found["ali_from"][n], found["ali_to"][n]
            fill, edge = (color, 0) if found["included"][n] else ("white", 1)
            ax.barh(lane, last - first + 1, 0.4, first - 0.5, color=fill, edgecolor=color, linewidth=edge)
            if last - first > length / 50:
                label = f"{found['domain_bits'][n]:z.0f}"
                ax.text((first + last) / 2, lane - 0.23, label, ha="center", va="bottom", fontsize="small")
    ax.set_yticks(range(len(lanes)), list(lanes.values()), parse_math=False)
    ax.set(xlim=(0.5, length + 0.5), ylim=(len(lanes) - 0.5, -0.7))
    ax.tick_params(left=False)
    ax.spines[["left", "top", "right"]].set_visible(False)
    return ax


def training_curve(training: Training, ax: Axes | None = None) -> Axes:
    """The likelihood of the sequences after each iteration, and the model's length where that changes."""
    ax = _axes(ax, f"Training {training.profile.name}", "Iteration", "ln P(sequences), nats")
    iteration, log_prob, nodes = (training.history[name] for name in ("iteration", "log_prob", "nodes"))
    ax.plot(iteration, log_prob, marker="o", markersize=3)
    for n in np.flatnonzero(np.diff(nodes, prepend=0)):
        point = (iteration[n], log_prob[n])
        ax.annotate(f"{nodes[n]} nodes", point, (5, -11), textcoords="offset points", fontsize="small", color="0.35")
    ax.margins(y=0.12)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.grid(color="0.92")
    return ax
