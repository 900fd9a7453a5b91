"""Decision rules.

Every rule computes a statistic from x, sorts its value into one of a few cells, and has a
probability for each action in each cell. Deciding and evaluating need nothing else.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names, Seed, Values
from bayesnotes._inputs.labels import label_array
from bayesnotes._numerics.arrays import TIE, Integers
from bayesnotes._numerics.cells import Partition
from bayesnotes._numerics.distribution import normals
from bayesnotes._numerics.line import Line

from .boundary import Boundary
from .loss import NamedLoss
from .problem import Problem
from .statistics import Statistic
from .table import Table
from .value import Shown


class Region(NamedTuple):
    """An interval of x on which a rule takes one action.

    Attributes
    ----------
    lower, upper : float
    action : name
        Where the rule randomises, it is text such as "a or b".

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
    >>> bn.minimum_error(problem).regions()[0]
    Region(lower=-inf, upper=0.0, action='a')
    """

    lower: float
    upper: float
    action: Hashable


@dataclass(frozen=True, eq=False, repr=False)
class Rule(Shown):
    """A decision rule: it takes an action for each observation x.

    Attributes
    ----------
    name : str
    problem : Problem
        The problem that the rule was made for.
    loss : Loss or None
        The loss that it was made for.

    Examples
    --------
    >>> problem = bn.Problem({name: bn.Gaussian(k, sd=1) for k, name in enumerate("abc")})
    >>> bn.minimum_error(problem).decide(1.2)
    'b'
    """

    name: str
    problem: Problem
    loss: NamedLoss | None
    _statistic: Statistic
    _partition: Partition
    _choices: Array  # P(action | cell), with a row for each cell

    @property
    def actions(self) -> Names:
        """The names of the actions. Without a loss, they are the names of the classes.

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
        >>> bn.minimum_error(problem).actions
        ('a', 'b')
        """
        return self.loss.actions if self.loss else self.problem.classes

    @cached_property
    def randomised(self) -> bool:
        """Whether 0 < P(action | x) < 1 for some x.

        Examples
        --------
        >>> coins = bn.Problem({"fair": stats.bernoulli(0.5), "bent": stats.bernoulli(0.9)})
        >>> bn.minimum_error(coins).randomised, bn.minimax(coins).randomised
        (False, True)
        """
        return bool((np.count_nonzero(self._choices, axis=1) > 1).any())

    def decide(self, x: Values, rng: Seed | None = None) -> Any:
        """The action for each observation. A tie goes to the earlier action.

        Parameters
        ----------
        x : one observation, or one in each row
            An array, a list, a DataFrame or a dict.
        rng : Generator, or an int as its seed
            Only a randomised rule needs it.

        Returns
        -------
        name, or array of names

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
        >>> bn.minimum_error(problem).decide([-0.5, 0, 0.5]).tolist()
        ['a', 'a', 'b']
        """
        if not self.randomised:
            chosen = self.problem._reader.apply(self._cells, x, self._cell_labels)
        elif rng is None:
            raise ValueError("this rule is randomised, so decide needs rng=, a Generator or a seed")
        else:
            generator, limits = checks.as_generator(rng), self._choices.cumsum(axis=1)[:, :-1]

            def draw(block: Array) -> Integers:
                return (generator.random((len(block), 1)) >= limits[self._cells(block)]).sum(axis=1)

            chosen = self.problem._reader.apply(draw, x, label_array(self.actions))
        return chosen.item() if isinstance(chosen, np.generic) else chosen

    def action_probabilities(self, x: Values) -> Array:
        """P(action | x), with a column for each action. It is 0 or 1 except at a randomised tie.

        Examples
        --------
        >>> batches = bn.Problem({"faulty": stats.binom(10, 0.5), "normal": stats.binom(10, 0.2)})
        >>> bn.neyman_pearson(batches, limit={"normal": 0.1}).action_probabilities(4).round(6)
        array([0.763013, 0.236987])
        """
        return self.problem._reader.apply(self._cells, x, self._choices)

    def scores(self, x: Values) -> Array:
        """Discriminant functions g_i(x), with a column for each action. The largest one wins.

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
        >>> bn.minimum_error(problem).scores(2)
        array([-4.,  4.])
        """

        def scores(block: Array) -> Array:
            return self._partition.scores(self._statistic.checked(block), self._choices).T

        return self.problem._reader.apply(scores, x)

    def regions(self) -> list[Region]:
        """For one continuous feature, the intervals of x on which the rule takes each action.

        Values of x that no class can produce are in no interval.

        Returns
        -------
        list of (lower, upper, action)

        Examples
        --------
        >>> waits = bn.Problem({"short": stats.expon(scale=1), "long": stats.expon(scale=2)})
        >>> [(round(a, 4), round(b, 4), name) for a, b, name in bn.minimum_error(waits).regions()]
        [(0.0, 1.3863, 'short'), (1.3863, inf, 'long')]
        """
        if not self.problem.distributions[0]._on_a_line:
            raise ValueError("regions needs a problem with one continuous variable")
        ends = np.array([distribution._support for distribution in self.problem.distributions])
        regions: list[Region] = []
        for lower, upper, cell in self._line.pieces(self._partition, ends.min(), ends.max()):
            taken = [action for action, p in zip(self.actions, self._choices[cell]) if p]
            action = taken[0] if len(taken) == 1 else " or ".join(map(str, taken))
            if regions and regions[-1][1:] == (lower, action):
                lower = regions.pop().lower
            regions.append(Region(lower, upper, action))
        return regions

    def boundary(self) -> Boundary:
        """The equation of the decision boundary, g(x) = x'Ax + b'x + c = 0.

        It needs two actions, and either two Gaussian classes or a linear rule. g is positive where
        the rule takes its first action. For minimum error, g is the log posterior odds.

        Returns
        -------
        Boundary

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian([1, 1], sd=1), "b": bn.Gaussian([5, 5], sd=1)})
        >>> bn.minimum_error(problem).boundary()
        g(x) = -4 x1 - 4 x2 + 24 = 0
        a where g(x) > 0, and b where g(x) < 0
        """
        if len(self.problem.classes) != 2 or len(self.actions) != 2:
            raise ValueError(
                f"boundary needs two classes and two actions, but the rule has "
                f"{len(self.problem.classes)} and {len(self.actions)}. Make a rule from a Problem "
                "of two of the classes, and a Loss of two of the actions"
            )
        return Boundary(self.problem, self.actions, *self._coefficients())

    def _coefficients(self) -> tuple[Array, Array, float]:
        raise NotImplementedError

    @cached_property
    def _line(self) -> Line:
        return self._statistic.tabulated()

    @cached_property
    def _cell_labels(self) -> np.ndarray:
        return label_array(self.actions)[self._choices.argmax(axis=1)]

    @cached_property
    def _has_tails(self) -> bool:
        classes = self.problem.distributions
        return classes[0]._on_a_line and not normals(classes)

    @cached_property
    def _tails(self) -> list[tuple[float, float, int]]:
        try:
            return list(self._line.tails(self._partition))
        except ValueError:  # the classes have no quantiles, but deciding needs only densities
            return []

    def _cells(self, block: Array) -> Integers:
        values = self._statistic.checked(block)
        cells = self._partition.cells(values)
        # Far out, rounding can make a tie where there is none.
        if self._has_tails and (self._partition.margins(values) < 10 * TIE).any():
            for lower, upper, cell in self._tails:
                cells[(block[:, 0] >= lower) & (block[:, 0] <= upper)] = cell
        return cells

    def _table(self) -> Table:
        assert self.loss
        table = self.loss._table()
        table.title = f"{self.name}: take the action of least expected loss"
        return table

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_line"}
