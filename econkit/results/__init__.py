"""What every estimate offers: standard errors, tests, intervals, predictions and tables.

`Estimates` has the tests and intervals, `Coefficients` shows them as a table, `Fit` adds the
sample, and `LinearFit` adds R².
"""
