"""The templates that the feedback and the reports share, and the settings of every template."""

from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from econkit import markup


def environment_of(package: str) -> Environment:
    """For the package's `templates` folder. Text is escaped, and an unknown name is an error."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )


@cache
def _environment() -> Environment:
    environment = environment_of("econkit.coursework.marks")
    environment.filters["points"] = lambda number: f"{round(number, 2) + 0:g}".replace("-", "−")
    environment.filters["percent"] = lambda share: f"{share:.0%}".replace("-", "−")
    environment.globals["markup"] = markup
    return environment


def template(name: str) -> Template:
    return _environment().get_template(name)


def macro(name: str) -> Callable[..., str]:
    """A piece of feedback, which the page and the notebook both use."""
    found: Callable[..., str] = getattr(template("pieces.html").module, name)
    return found
