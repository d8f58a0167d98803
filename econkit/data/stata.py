"""The table in a Stata file."""

from pathlib import Path

import pandas as pd

from econkit.data.sizes import check_size


def stata_frame(file: Path, labels: bool, remarks: list[str]) -> pd.DataFrame:
    """Columns with a label for each value become categories, bar dummies and 2008 as "2008"."""
    with pd.read_stata(file, iterator=True) as reader:
        check_size(len(reader.variable_labels()) * reader._nobs, "cells")
        frame = reader.read(convert_categoricals=False, preserve_dtypes=False)
        label_sets = [reader.value_labels().get(name, {}) for name in reader._lbllist]
    for name, meanings in zip(frame.columns, label_sets, strict=True):
        codes = sorted(frame[name].dropna().unique()) if labels and meanings else []
        words = [meanings.get(code) for code in codes]
        if codes and set(codes) <= {0, 1}:
            remarks += [f"{name} is 1 for {meanings[1]!r}"] if 1 in meanings else []
        elif all(words) and len(set(words)) == len(words) and words != [f"{c:.0f}" for c in codes]:
            frame[name] = pd.Categorical(frame[name], codes, ordered=True).rename_categories(words)
    return frame.mask(frame.isin([""]))
