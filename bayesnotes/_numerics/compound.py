"""How a product or a mixture of distributions is listed, sampled and summed, from its parts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from .arrays import Array
from .distribution import Distribution, landmarks
from .points import outer_sums


class Product(Distribution):
    """Each of its `_parts` is the distribution of one column."""

    def _underflows(self, x: Array) -> np.ndarray:
        return np.any([f._underflows(x[:, [i]]) for i, f in enumerate(self._parts)], axis=0)

    def _log_masses(self, outcomes: list[Array]) -> Iterator[Array]:
        logs = [f._log_density(values[:, None])[None] for f, values in zip(self._parts, outcomes)]
        return (block[0] for block in outer_sums(logs))

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        return np.hstack([f._from_uniform(u[:, [i]], rng) for i, f in enumerate(self._parts)])

    def _draw(self, n: int, rng: Generator) -> Array:
        return np.hstack([feature._draw(n, rng) for feature in self._parts])

    def _outcomes(self, negligible: float) -> list[Array] | None:
        found = [feature._outcomes(negligible) for feature in self._parts]
        return [values[0] for values in found if values] if all(found) else None


class WeightedSum(Distribution):
    components: Sequence[Distribution]
    weights: Array

    def _log_sum(self, logs: Iterable[Array]) -> Array:
        """From the components' log densities to the mixture's."""
        raise NotImplementedError

    def _log_density(self, x: Array) -> Array:
        logs = self._log_sum(np.fmax(c._log_density(x), -np.inf) for c in self.components)
        # A component that underflows may be as large as exp(-745), so a smaller sum is unknown.
        if len(far := np.flatnonzero(logs < max(-735, self._floor))):
            logs[far[self._underflows(x[far])]] = -np.inf
        return logs

    def _underflows(self, x: Array) -> np.ndarray:
        return np.any([c._underflows(x) for w, c in zip(self.weights, self.components) if w], 0)

    def _log_masses(self, outcomes: list[Array]) -> Iterator[Array]:
        return map(self._log_sum, zip(*(c._log_masses(outcomes) for c in self.components)))

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        # The first number picks a component. Its place within that weight is uniform again.
        edges, x = np.append(0, self.weights.cumsum()), u.copy()
        picked = np.searchsorted(edges, u[:, 0] * edges[-1]) - 1
        x[:, 0] = ((u[:, 0] - edges[picked]) / self.weights[picked]).clip(1e-300, 1 - 2e-16)
        for k in np.unique(picked):
            x[picked == k] = self.components[k]._from_uniform(x[picked == k], rng)
        return x

    def _outcomes(self, negligible: float) -> list[Array] | None:
        found = [component._outcomes(negligible) or [] for component in self.components]
        return [np.unique(np.concatenate(values)) for values in zip(*found)] or None

    def _tails(self, x: Array) -> tuple[Array, Array]:
        below, above = zip(*(component._tails(x) for component in self.components))
        return self.weights @ below, self.weights @ above

    @cached_property
    def _landmarks(self) -> Array:
        return landmarks(self.components)
