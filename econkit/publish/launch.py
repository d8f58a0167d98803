"""The buttons that open a notebook on Binder, on Colab and on a JupyterHub."""

from urllib.parse import quote, urlencode

from econkit.hub import PULLED, ROUTE
from econkit.publish.course import Course
from econkit.publish.course_file import COURSE_FILE

NOTEBOOKS, COLAB = "notebooks", "colab"  # folders of the students' repository


def buttons(course: Course, name: str) -> dict[str, str]:
    """The address for each service that can open the notebook `name`. None is ever invented."""
    if not course.repository:
        return {}
    found = {"Binder": _binder(course, name)}
    if course.on_github:
        found["Colab"] = colab_address(course, name)
    if course.hub:
        found["JupyterHub"] = _hub(course, name)
    return found


def missing_buttons(course: Course) -> str:
    """A line that says how to get the buttons that are missing, if any are."""
    if not course.repository:
        return f"For Binder and Colab buttons, set repository in {COURSE_FILE} to its web address."
    if not course.on_github:
        return "There is no Colab button, because Colab opens repositories on GitHub only."
    return ""


def colab_address(course: Course, name: str) -> str:
    path = f"{course.on_github}/blob/{course.branch}/{COLAB}/{quote(name)}"
    return f"https://colab.research.google.com/github/{path}"


def _binder(course: Course, name: str) -> str:
    github, anywhere = f"gh/{course.on_github}", f"git/{quote(course.repository, safe='')}"
    source = github if course.on_github else anywhere
    path = quote(f"{NOTEBOOKS}/{name}", safe="")
    return f"https://mybinder.org/v2/{source}/{course.branch}?labpath={path}"


def _hub(course: Course, name: str) -> str:
    folder = course.repository.rpartition("/")[2].removesuffix(".git").lstrip(".")
    query = {
        "repo": course.repository,
        "branch": course.branch,
        "targetPath": f"{PULLED}/{folder}",
        "urlpath": f"{ROUTE}/{folder}/{quote(name)}",
    }
    return f"{course.hub.removesuffix('/hub')}/hub/user-redirect/git-pull?{urlencode(query)}"
