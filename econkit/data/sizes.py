"""The limits on a file of any kind."""

from econkit.errors import EconkitError

LIMITS = {"MB": 100, "MB when unpacked": 500, "cells": 10_000_000}


def check_size(amount: float, unit: str) -> None:
    if amount > (limit := LIMITS[unit]):
        advice = "Save a smaller part, and clear any stray cell far from the table."
        raise EconkitError(f"it has more than {limit:,} {unit}, the limit. {advice}")
