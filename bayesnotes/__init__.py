"""Bayesian decision theory, exactly: the toolkit under the course's notebooks."""

import importlib as _importlib
import typing as _typing

from .theory.bayes import minimum_error, minimum_risk
from .theory.bounds import chernoff_bound
from .theory.confusion import confusion_table
from .theory.counted_threshold import choose_threshold
from .theory.distributions.categorical import Categorical
from .theory.distributions.compound import Independent, Mixture
from .theory.distributions.gaussian import Gaussian
from .theory.evaluation import bayes_error, evaluate
from .theory.fitting import fit_gaussians
from .theory.linear import best_linear, linear_rule
from .theory.loss import Loss, conditional_risk
from .theory.minimax import minimax
from .theory.naive_bayes import fit_naive_bayes
from .theory.neyman_pearson import neyman_pearson
from .theory.problem import Problem, posterior
from .theory.roc import roc_curve
from .theory.sequential import sequential_test
from .theory.table import Table
from .theory.thresholds import log_likelihood_ratio, ratio_rule

# These need Matplotlib, ipywidgets or pandas, so they are imported on first use.
_LAZY = {
    "explore": "display.explorer",
    "Slider": "display.controls",
    "Choice": "display.controls",
    "Point": "display.controls",
    "check": "exercises.checking",
    "load_dataset": "datasets.bundled",
    "read_table": "datasets.reading",
}

__all__ = [
    "Categorical",
    "Choice",
    "Gaussian",
    "Independent",
    "Loss",
    "Mixture",
    "Point",
    "Problem",
    "Slider",
    "Table",
    "bayes_error",
    "best_linear",
    "check",
    "chernoff_bound",
    "choose_threshold",
    "conditional_risk",
    "confusion_table",
    "evaluate",
    "explore",
    "fit_gaussians",
    "fit_naive_bayes",
    "linear_rule",
    "load_dataset",
    "log_likelihood_ratio",
    "minimax",
    "minimum_error",
    "minimum_risk",
    "neyman_pearson",
    "posterior",
    "ratio_rule",
    "read_table",
    "roc_curve",
    "sequential_test",
]


def __dir__() -> list[str]:
    return __all__


if _typing.TYPE_CHECKING:  # editors and mypy see every name, and only these
    from .datasets.bundled import load_dataset
    from .datasets.reading import read_table
    from .display.controls import Choice, Point, Slider
    from .display.explorer import explore
    from .exercises.checking import check
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'bayesnotes' has no attribute {name!r}")
        return getattr(_importlib.import_module(f"bayesnotes.{_LAZY[name]}"), name)
