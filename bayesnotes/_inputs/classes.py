"""The classes of a problem, or the components of a mixture, must describe the same features."""

from collections.abc import Hashable, Mapping
from itertools import chain
from typing import Any

from bayesnotes._numerics.distribution import Distribution

from .checks import Names, as_names, as_positions, positions
from .labels import refuse_lookalikes
from .spelling import plain_spelling


def with_same_features(
    argument: str, noun: str, given: Mapping[Hashable, Distribution], features: Any
) -> tuple[tuple[Distribution, ...], Names | None]:
    """The distributions with their features in one order, and the names of those features."""
    labels, (first_name, first) = [d._labels for d in given.values()], next(iter(given.items()))
    if features is not None:
        features = as_names("features", features, first.dimension)
    elif None in labels and len(set(labels)) > 2:
        raise ValueError(f"{argument} list their features in different orders; label all of them")
    else:
        features = next(filter(None, labels), None)
        features = (None in labels and as_positions(features)) or features

    found = []
    for name, distribution in given.items():
        if distribution.dimension != first.dimension:
            raise ValueError(
                f"{argument}: {name!r} has {distribution.dimension} features, "
                f"but {first_name!r} has {first.dimension}"
            )
        if features and (own := distribution._labels) != features:
            if own:
                order = positions(f"the features of {noun} {name!r}", features, own)
                distribution = distribution._marginal(order)
            distribution = distribution._named(features)  # it keeps them outside the problem too
        found.append(distribution)
        if fault := _difference(found[0], distribution):
            place = f"in one of {first_name!r} and {name!r}"
            raise ValueError(f"{argument}: a feature {fault.format(place)}")

    for column in found[0]._codes:
        outcomes = [set(distribution._codes[column]) for distribution in found]
        # A class that lists both "Aa" and "AA" shows that letter case matters.
        if all(len(set(map(plain_spelling, own))) == len(own) for own in outcomes):
            refuse_lookalikes(f"the outcomes of the {argument}", chain(*outcomes))
    return tuple(found), features


def _difference(one: Distribution, other: Distribution) -> str:
    """Why two densities cannot be compared, with {} for the place. It is empty if they can be."""
    if one._discrete != other._discrete:
        return (
            "is discrete {} and continuous in the other; "
            "a probability cannot be compared with a density"
        )
    if one._surface != other._surface:
        surface = one._surface or other._surface
        return f"lies on {surface} {{}} but not in the other, so their densities cannot be compared"
    if one._codes.keys() != other._codes.keys():
        return "has named outcomes {} and numbers in the other"
    return ""
