"""Rows such as World and Euro area, which a download lists among its countries."""

import re
from contextlib import suppress

import pandas as pd

from econkit.errors import listing
from econkit.formula.columns import Mask

# As the World Bank, Eurostat and the OECD name them. "High income" is left out, since it may as
# well be the group that a country belongs to.
AGGREGATE = re.compile(
    r"World|WLD|EMU|EUU|E[AU]\d\d(_20\d\d)?|OECD( members| - Total)?"
    r"|(Euro area|European Union)( *[-–(].*)?"
)
COUNTRIES = range(5, 3000)  # how many names a column of countries or regions may have


def aggregates_among(
    data: pd.DataFrame | None, keep: Mask | slice = slice(None)
) -> tuple[str, ...]:
    """A remark, if the rows kept have any. It is no refusal: the euro area can be a unit too."""
    if data is None:
        return ()
    levels = [data.index.get_level_values(level) for level in range(data.index.nlevels)]
    for cells in [*levels, *(cells for _, cells in data.items())]:
        with suppress(TypeError):  # cells such as lists name nothing
            names = cells.array[keep].unique() if cells.dtype.kind == "O" else []
            if len(names) in COUNTRIES and (
                found := [*filter(AGGREGATE.fullmatch, map(str, names))]
            ):
                return (
                    f"The rows include {listing(found)}. A group of countries counts its members "
                    "twice, so drop every such group unless you mean it as a unit.",
                )
    return ()
