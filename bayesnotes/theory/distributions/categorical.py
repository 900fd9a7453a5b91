"""One feature with a list of possible outcomes."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.random import Generator

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names, Values
from bayesnotes._inputs.frames import is_missing
from bayesnotes._inputs.observations import outcome_code
from bayesnotes._numerics.distribution import Distribution
from bayesnotes._numerics.lookup import Lookup
from bayesnotes.theory.table import rounded
from bayesnotes.theory.value import Frozen, set_fields


@dataclass(frozen=True, eq=False)
class Categorical(Distribution, Frozen):
    """One feature with P(x = outcomes[k]) = probabilities[k].

    Parameters
    ----------
    probabilities : list, dict or Series
        A list is for the outcomes 0, 1, 2, ... The keys of a dict name the outcomes. Classes are
        matched by these names, and an outcome that a class does not list has probability 0 there.
        Names that differ only in case or spaces are refused, unless one class lists both.

    Attributes
    ----------
    outcomes : tuple
    probabilities : array

    Examples
    --------
    >>> tea = bn.Problem({
    ...     "east": bn.Categorical({"green": 0.7, "black": 0.3}),
    ...     "west": bn.Categorical({"black": 0.9, "green": 0.1}),
    ... })
    >>> tea.posterior("black")
    array([0.25, 0.75])
    """

    outcomes: Names
    probabilities: Array
    _lookup: Lookup  # in it, a number stands for each outcome

    def __init__(self, probabilities: Values) -> None:
        names = checks.labels_of(probabilities)
        given = checks.in_order("probabilities", probabilities, names)
        probabilities = checks.as_probabilities("probabilities", given)
        outcomes = names or tuple(range(len(probabilities)))
        if any(map(is_missing, outcomes)):
            raise ValueError(f"probabilities: an outcome has no name, in {list(outcomes)!r:.200}")
        codes = {name: outcome_code(name) for name in outcomes}
        lookup = Lookup(np.array([*codes.values()]), probabilities)
        named = not all(isinstance(name, Real) for name in outcomes)
        set_fields(self, outcomes=outcomes, probabilities=probabilities, _lookup=lookup)
        set_fields(self, _discrete=(True,), _codes={0: codes} if named else {})
        set_fields(self, _support=(0, 0))  # empty, so that a probability of 0 is never an underflow

    def _log_density(self, x: Array) -> Array:
        return self._lookup.log_mass(x[:, 0])

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        return self._lookup.quantiles(u)

    def _outcomes(self, negligible: float) -> list[Array]:
        return [self._lookup.values[self.probabilities > 0]]

    def __repr__(self) -> str:
        if self.outcomes == tuple(range(len(self.outcomes))):
            return f"Categorical({rounded(self.probabilities)})"
        pairs = [f"{name!r}: {rounded(p)}" for name, p in zip(self.outcomes, self.probabilities)]
        return f"Categorical({{{rounded(np.array(pairs))[1:-1]}}})"
