"""The drawings that several chapters share."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.text import Annotation
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import maximum_filter

from bayesnotes.display import style
from bayesnotes.display.stills import show as show
from bayesnotes.theory.distributions.gaussian import Gaussian
from bayesnotes.theory.problem import Problem
from bayesnotes.theory.rules import Rule

Position = Sequence[float] | NDArray[np.floating]


def label(
    ax: Axes,
    text: str,
    at: Position,
    index: int | None = None,
    *,
    to: Position | None = None,
    **font: Any,
) -> Annotation:
    """Write `text` centred at a point, in the colour of class `index`, with a line `to` another."""
    colour = font.pop("color", style.BOUNDARY if index is None else style.ink(index))
    line = {"arrowstyle": "-", "color": colour, "linewidth": 1, "shrinkB": 0}
    look = {"ha": "center", "va": "center", "color": colour, "zorder": 5, **font}
    x, y = at
    end_x, end_y = at if to is None else to
    return ax.annotate(
        text, (end_x, end_y), (x, y), arrowprops=None if to is None else line, **look
    )


def cut(ax: Axes, x: float, text: str = "", side: str = "right", **line: Any) -> None:
    """Draw a vertical line at `x`, and name it at the top, on its "left" or "right" side."""
    look = {"color": style.BOUNDARY, "linewidth": 1.6, **line}
    ax.axvline(x, **look)
    shift, anchor = {"left": (-5, "right"), "right": (5, "left")}[side]
    place: dict[str, Any] = {"xycoords": ax.get_xaxis_transform(), "textcoords": "offset points"}
    ax.annotate(text, (x, 1), (shift, -2), ha=anchor, va="top", color=look["color"], **place)


def name_curves(ax: Axes, curves: Iterable[Line2D]) -> None:
    """Write each curve's label above its highest point, in place of a legend."""
    for curve in curves:
        x, y = np.asarray(curve.get_xydata()).T
        peak = (x[y.argmax()], y.max())
        name, colour = str(curve.get_label()), style.darker(curve.get_color())
        ax.annotate(
            name, peak, (0, 3), textcoords="offset points", ha="center", va="bottom", color=colour
        )


def densities(
    ax: Axes, problem: Problem, x: ArrayLike, weighted: bool = False, **line: Any
) -> list[Line2D]:
    """Plot each class's density at `x`, times its prior if `weighted`, labelled for a legend."""
    if problem.dimension != 1:
        raise ValueError(f"densities needs one feature, but the problem has {problem.dimension}")
    x = np.ravel(x)
    heights = problem.density(x) * (np.asarray(problem.priors) if weighted else 1)
    return [
        ax.plot(x, heights[:, index], **{"label": style.plain(name), **style.of(index), **line})[0]
        for index, name in enumerate(problem.classes)
    ]


def errors(ax: Axes, rule: Rule, x: ArrayLike, weighted: bool = False) -> None:
    """Shade each class's density where a rule on one feature takes another action.

    The shaded areas are the class errors or, if `weighted` by the priors, the parts of P(e).
    """
    problem, x = rule.problem, np.ravel(x)
    weights = problem.priors if weighted else np.ones(len(problem.classes))
    for lower, upper, action in rule.regions():
        ends = np.clip([lower, upper], x.min(), x.max())
        band = np.concatenate([ends[:1], x[(ends[0] < x) & (x < ends[1])], ends[1:]])
        for index, heights in enumerate((problem.density(band) * weights).T):
            if problem.classes[index] != action and ends[0] < ends[1]:
                ax.fill_between(band, heights, **style.fill(index))


def histograms(
    ax: Axes, values: ArrayLike, in_first: ArrayLike, step: float, at: float | None = None
) -> None:
    """Count two classes at each `step` of a measurement: the first upwards, the second downwards.

    If values of `at` and above are given to the first class, the mistakes are drawn darker.
    """
    steps, in_first = np.rint(np.asarray(values) / step), np.asarray(in_first, dtype=bool)
    for index, (members, direction) in enumerate([(in_first, 1), (~in_first, -1)]):
        places, counts = np.unique(steps[members], return_counts=True)
        wrong = np.full(len(places), True)
        if at is not None:
            wrong = (places >= round(at / step, 6)) != (index == 0)
        colours = [to_rgba(style.colour(index), 0.95 if dark else 0.3) for dark in wrong]
        ax.bar(places * step, direction * counts, 0.9 * step, color=colours, linewidth=0)
    ax.axhline(0, color=style.NEUTRAL, linewidth=0.8)
    ax.yaxis.set_major_formatter(lambda count, _: f"{abs(count):g}")


def posterior(ax: Axes, problem: Problem, resolution: int = 101) -> None:
    """Shade the plane by the posterior, over the axes' present limits: paler is less certain."""
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    x, y = (np.linspace(a, b, resolution) for a, b in (ax.get_xbound(), ax.get_ybound()))
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    for index, beliefs in enumerate(problem.posterior(points).T):
        tints = [to_rgba(style.colour(index), alpha) for alpha in (0.05, 0.11, 0.18, 0.26)]
        levels = [0.5, 0.7, 0.9, 0.99, 1.01]
        ax.contourf(x, y, beliefs.reshape(len(y), len(x)), levels, colors=tints, zorder=0.7)


def ellipse(ax: Axes, gaussian: Gaussian, index: int, radius: float = 1, **patch: Any) -> Ellipse:
    """Outline the points at Mahalanobis distance `radius`, in the style of class `index`."""
    if np.shape(gaussian.cov) != (2, 2):
        raise ValueError(f"ellipse needs two features, but the mean has {np.size(gaussian.mean)}")
    variances, directions = np.linalg.eigh(gaussian.cov)
    width, height = 2 * radius * np.sqrt(variances)
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    look = {"fill": False, "linewidth": 2.2, "zorder": 2, **style.of(index), **patch}
    outline = Ellipse(tuple(gaussian.mean), width, height, angle=angle, **look)
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        reach = radius * np.sqrt(np.diag(gaussian.cov))
        ax.update_datalim([gaussian.mean - reach, gaussian.mean + reach])
        ax.autoscale_view()
    ax.add_artist(outline)
    return outline


def regions(
    ax: Axes,
    rule: Rule,
    *,
    alpha: float = 0.16,
    boundary: bool = True,
    labelled: bool = False,
    resolution: int = 101,
) -> None:
    """Tint a rule's decision regions over the axes' present limits, which it then holds fixed.

    One feature gives bands; two give areas, traced on a grid of `resolution` points each way.
    An action that names a class has the class's colour, and any other is grey. With `labelled`,
    a legend will have an entry for each action.
    """
    if rule.problem.dimension > 2:
        raise ValueError(
            f"regions needs one or two features, but the rule has {rule.problem.dimension}"
        )
    classes = list(rule.problem.classes)
    ax.set_xlim(ax.get_xlim())
    if rule.problem.dimension == 1:
        areas, edges = _bands(rule, *ax.get_xbound())
        transform = ax.get_xaxis_transform()
    else:
        ax.set_ylim(ax.get_ylim())
        x, y = (np.linspace(a, b, resolution) for a, b in (ax.get_xbound(), ax.get_ybound()))
        areas, edges = _areas(rule, x, y)
        transform = ax.transData
    for action, area in zip(rule.actions, areas):
        colour = style.colour(classes.index(action)) if action in classes else style.NEUTRAL
        tint = PathPatch(area, facecolor=to_rgba(colour, alpha), linewidth=0, zorder=0.8)
        tint.set_transform(transform)
        if labelled:
            tint.set_label(style.plain(f"decide {action}" if action in classes else action))
        ax.add_artist(tint)
    if boundary and edges:
        gap = np.full((1, 2), np.nan)
        points = np.concatenate([part for edge in edges for part in (edge, gap)])
        line = Line2D(*points.T, color=style.BOUNDARY, linewidth=1.6, zorder=1.8)
        line.set_transform(transform)
        ax.add_artist(line)


def _bands(rule: Rule, left: float, right: float) -> tuple[list[Path], list[NDArray[Any]]]:
    """Each action's area and the edges between them, with heights from 0 to 1."""
    pieces: dict[Any, list[Path]] = {action: [] for action in rule.actions}
    edges = []
    for lower, upper, action in rule.regions():
        start, end = max(lower, left), min(upper, right)
        if start < end:
            band = Rectangle((start, 0), end - start, 1)
            pieces[action].append(band.get_patch_transform().transform_path(band.get_path()))
        if left < upper < right:
            edges.append(np.array([[upper, 0], [upper, 1]]))
    return [Path.make_compound_path(*bands) for bands in pieces.values()], edges


def _areas(rule: Rule, x: NDArray[Any], y: NDArray[Any]) -> tuple[list[Path], list[NDArray[Any]]]:
    """Each action's area and the edges between them: where its lead over the rest is zero."""
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    scores = np.ascontiguousarray(np.clip(rule.scores(points), -1e100, 1e100).T)
    areas, edges = [], []
    for index, lead in enumerate(_leads(scores.reshape(-1, len(y), len(x)))):
        tracer: Any = contourpy.contour_generator(
            x, y, lead, fill_type="OuterCode", line_type="Separate"
        )
        areas.append(Path.make_compound_path(*map(Path, *tracer.filled(0, np.inf))))
        # The last action's edges all belong to earlier ones too.
        if index < len(scores) - 1:
            edges += tracer.lines(0)
    return areas, edges


def _leads(scores: NDArray[Any]) -> NDArray[Any]:
    """Each action's least lead over another action, as a signed distance in grid steps.

    Two similar actions have a small difference of scores everywhere. Unless it is divided by its
    slope, it hides the edge with a third action, which is then traced as a staircase.
    """
    leads = np.full(scores.shape, 1e100)
    for earlier, later in combinations(range(len(scores)), 2):
        difference = scores[earlier] - scores[later]
        # Take the steepest slope nearby, since the slope is zero where two edges cross.
        slope = maximum_filter(np.hypot(*np.gradient(difference)), size=3)
        difference[difference == 0] = 1e-100  # a tie goes to the earlier action
        distance = np.clip(difference / np.maximum(slope, 1e-200), -1e100, 1e100)
        leads[earlier] = np.minimum(leads[earlier], distance)
        leads[later] = np.minimum(leads[later], -distance)
    return leads
