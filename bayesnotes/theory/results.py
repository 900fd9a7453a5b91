"""Results that are used as a plain array or a plain number, but keep one more fact."""

from typing import Any

import numpy as np

from bayesnotes._inputs.checks import Array, Names


class Posteriors(np.ndarray):
    """An array that knows the class of each column. Anything computed from it is a plain array."""

    _classes: Names | None = None

    def __getitem__(self, index: Any) -> Any:
        part = np.asarray(self)[index]
        keeps_columns = self.ndim == 2 and not isinstance(index, tuple) and np.ndim(index) < 2
        return of_classes(part, self._classes) if keeps_columns else part

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def of_classes(posteriors: Array, classes: Names | None) -> Array:
    named = posteriors.view(Posteriors)
    named._classes = classes
    return named


class Estimate(float):
    """A sampled number. In a notebook, it shows its standard error."""

    standard_error: float

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"{self:.6g} (standard error {self.standard_error:.2g})")
