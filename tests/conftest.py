import gc
import os

import pytest
from hypothesis import settings

# The same examples on every run, and no deadline: a busy machine is not a failure.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


class ForbidSkips:
    """Turns each skipped test or module into a failure."""

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self):
        report = yield
        if report.skipped and not hasattr(report, "wasxfail"):
            report.outcome = "failed"
            report.longrepr = f"{report.longrepr[-1]} (ECONKIT_FORBID_SKIPS is set)"
        return report

    pytest_make_collect_report = pytest_runtest_makereport


def pytest_collection_finish():
    # The libraries and the tests last until the end, so there is no garbage to look for in them.
    gc.freeze()


def pytest_configure(config):
    # As a plugin it also covers the notebooks and instructor/tests, which are outside this folder.
    if os.environ.get("ECONKIT_FORBID_SKIPS"):
        config.pluginmanager.register(ForbidSkips())
