"""Each kind of chart as a function from its tables to a whole Altair chart."""

from typing import Any

from site_builder.charts import kinds


def __getattr__(name: str) -> Any:
    kind = getattr(kinds, name)
    return lambda *tables: kind(*tables).chart()
