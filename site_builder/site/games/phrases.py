"""Many rows of text, written fast.

A hundred thousand rows are made of a few thousand phrases: days, teams, margins and scores. Each phrase is
written once, a row is a list of their numbers, and Arrow copies them out.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from site_builder.stats import Bools, Ints


class Phrases:
    """Number 0 is the empty phrase. All must be added before any is joined."""

    def __init__(self) -> None:
        self._texts = [""]

    def add(self, texts: Iterable[str]) -> Ints:
        """Their numbers, and then 0, so that a code of −1 picks nothing."""
        start = len(self._texts)
        self._texts += texts
        return np.append(np.arange(start, len(self._texts)), 0).astype(np.int32)

    def of(self, values: NDArray[Any], say: Callable[[Any], str]) -> Ints:
        """Each distinct value is said once, and a missing one not at all."""
        codes, distinct = pd.factorize(values)
        return np.asarray(self.add(map(say, distinct.tolist()))[codes])

    def first(self, cases: Sequence[tuple[Bools, str]], otherwise: str = "") -> Ints:
        """The phrase of the first case that holds."""
        *numbers, default, _ = self.add([*(text for _, text in cases), otherwise])
        return np.asarray(np.select([holds for holds, _ in cases], numbers, default))

    def join(self, numbers: Ints) -> memoryview:
        """As UTF-8."""
        return memoryview(self._array.take(numbers.ravel()).buffers()[2])

    @cached_property
    def _array(self) -> pa.Array:
        return pa.array(self._texts, pa.large_string())
