"""What problems, rules and results share. Each is a frozen dataclass that shows as a table."""

import numpy as np

from .table import Table


def set_fields(instance: object, **fields: object) -> None:
    """Fill in a frozen dataclass from its own `__init__`, and make its arrays read-only."""
    for value in fields.values():
        if isinstance(value, np.ndarray):
            value.setflags(write=False)
    vars(instance).update(fields)


class Frozen:
    """A frozen dataclass whose arrays stay read-only in a copy."""

    def __setstate__(self, state: dict[str, object]) -> None:
        set_fields(self, **state)


class Shown(Frozen):
    """A frozen dataclass that prints as its `_table`."""

    def __post_init__(self) -> None:
        set_fields(self, **vars(self))

    def _table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()
