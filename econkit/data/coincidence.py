"""How likely it is that an ordinary row equals a total or an average of others by luck.

One cell that equals its column's mean to five digits is a great coincidence, and one that equals
it to one digit is none. Each cell gets such a chance, and a row's chance is their product.
"""

import numpy as np

from econkit.algebra import Array

NOISE = 2e-6  # as a share of a number: a file may keep only seven of its digits
MISS = 10.0  # in place of a chance, for a cell that matches nothing: it counts against the row


class Yardstick:
    """What ordinary cells look like in each column, judged from a few rows."""

    def __init__(self, sample: Array) -> None:
        self.sample, self.centre = sample, _medians(sample)
        # The finest digit that two cells have, since one of them may be the summary itself.
        self.digit = np.sort(_last_digit(sample), 0)[1]
        # A column may be mostly zeros, so its spread comes from the cells that are off its centre.
        distances = np.where(sample == self.centre, np.nan, abs(sample - self.centre))
        self.spread = np.fmax(_medians(distances), self.digit)

    def chance(
        self, rows: Array, totals: list[Array], averages: list[Array], count: Array
    ) -> Array:
        """For each of these rows, the chance that an ordinary one would match as well as it does.

        `totals` and `averages` are the statistics to match, each of `count` numbers in a column.
        """
        digit = _last_digit(rows)
        chances = np.full(rows.shape, MISS)
        # The rounding errors of n numbers add up to about √n of them.
        for statistics, roundings in (totals, count**0.5), (averages, 1):
            for statistic in statistics:
                gap = abs(rows - statistic)
                matches = gap <= digit / 2 * roundings + NOISE * abs(rows)
                if matches.any():
                    columns = np.nonzero(matches)[1]
                    by_luck = self._luck(columns, rows[matches], digit[matches], gap[matches])
                    chances[matches] = np.fmin(chances[matches], by_luck)
        comparable = np.isfinite(rows) & (count > 1)
        return np.where(comparable.any(1), chances.prod(1, where=comparable), np.inf)

    def may_be_median(self, row: Array, values: Array, counts: Array) -> bool:
        """Whether, in most columns, no more than half of the values lie on either side of it."""
        if np.mean(abs(row - self.centre) > self.spread) >= 0.3:  # it is plainly too far out
            return False
        rounding = _last_digit(row) / 2 + NOISE * abs(row)
        beyond = [  # only the side towards the centre is likely to hold too many
            np.count_nonzero(column < value - slack if value > centre else column > value + slack)
            for column, value, slack, centre in zip(
                values.T, row, rounding, self.centre, strict=True
            )
        ]
        return bool(np.mean(np.array(beyond) > counts / 2) <= 0.5)

    def _luck(self, columns: np.ndarray, value: Array, digit: Array, gap: Array) -> Array:
        """The chance that a cell lands so near: the width of the target × the density there."""
        spread, usual_digit = self.spread[columns], self.digit[columns]
        width = np.fmax(2 * gap, usual_digit.clip(digit / 100, digit))
        # Flat near the centre, and with fat tails, as sizes and incomes have.
        density = spread / np.fmax(spread, abs(value - self.centre[columns])) ** 2
        chance: Array = (2 * width * density).clip(1e-7, 1)
        chance[(self.sample[:, columns] == value).sum(0) > 2] = 1  # a common value proves nothing
        chance[digit < usual_digit] /= 10  # more digits than the others suggest a formula
        return chance


def _medians(sample: Array) -> Array:
    """As np.nanmedian, which is ten times slower on a few rows. Sorting puts the gaps last."""
    ranked, count = np.sort(sample, 0), (~np.isnan(sample)).sum(0)
    return np.asarray(np.take_along_axis(ranked, np.array([count - 1, count]) // 2, 0).mean(0))


def _last_digit(values: Array) -> Array:
    """The place of each number's last digit: 1 for 40, and 0.1 for 3.1 or for Stata's 3.0999999."""
    place = np.ones(values.shape)
    has_decimals = abs(values.round() - values) > NOISE * abs(values)
    if has_decimals.any():
        # Move the point up to eight places, and see when the number first becomes whole.
        moved = abs(values[has_decimals]) * 10.0 ** np.arange(9)[:, None]
        is_whole = abs(moved.round() - moved) <= NOISE * moved
        decimals = np.where(is_whole.any(0), is_whole.argmax(0), 9)
        place[has_decimals] = (0.1 ** np.arange(10))[decimals]
    return place
