"""Everything that reaches students holds the notebooks, and nothing from instructor/."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from docker.utils.build import exclude_paths

from econkit.workbook import RECORD

ROOT = Path(__file__).parents[1]
ANSWER = b"a graded answer"


def run(*command, cwd, env=None):
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def files_in_tar(path):
    with tarfile.open(path) as archive:
        return {item.name: archive.extractfile(item).read() for item in archive if item.isfile()}


def assert_for_students(files):
    assert any(name.endswith("00-start-here.ipynb") for name in files)
    assert any(name.endswith("coursework/released.ipynb") for name in files)
    assert [name for name, content in files.items() if ANSWER in content] == []
    assert [name for name in files if "instructor" in name.split("/")] == []


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository made from this one, with a planted master and checkpoint.

    Planting them lets these tests mean something in a student repository too.
    """
    copy = tmp_path_factory.mktemp("checkout")
    for name in "binder", "docs", "econkit", "instructor", "jupyter", "notebooks":
        if (ROOT / name).exists():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ".gitattributes", ".gitignore", "README.md", "pyproject.toml":
        shutil.copy(ROOT / name, copy)
    for name, content in {
        "instructor/master.ipynb": ANSWER,
        "notebooks/coursework/released.ipynb": b"{}",
        "notebooks/.ipynb_checkpoints/old-checkpoint.ipynb": ANSWER,
    }.items():
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_bytes(content)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    identity = "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"
    run("git", *identity, "commit", "--message", "Everything", cwd=copy)
    return copy


@pytest.fixture(scope="module")
def dist(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = sys.executable, "-m", "build", "--no-isolation", "--sdist", "--wheel"
    run(*build, "--outdir", folder, cwd=checkout)
    return folder


def test_the_wheel(dist):
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    assert_for_students(files)
    assert "econkit/__init__.pyi" in files  # the public names are read from it at run time
    assert sum(name.endswith(".d/econkit.json") for name in files) == 3
    assert any("/etc/ipython/startup/" in name for name in files)


def test_the_sdist(dist):
    assert_for_students(files_in_tar(next(dist.glob("*.tar.gz"))))


def test_git_archive(checkout, tmp_path):
    run("git", "archive", "--output", tmp_path / "students.tar", "HEAD", cwd=checkout)
    assert_for_students(files_in_tar(tmp_path / "students.tar"))


def test_the_binder_image(checkout, tmp_path):
    # repo2docker clones the repository, then chooses files with this function of Docker's.
    run("git", "clone", checkout, tmp_path, cwd=checkout)
    lines = (tmp_path / "binder/.dockerignore").read_text().splitlines()
    chosen = exclude_paths(str(tmp_path), [line for line in lines if line and line[0] != "#"])
    assert_for_students({name: data for name, data in files_in(tmp_path).items() if name in chosen})
    assert [name for name in chosen if name.startswith(".git/")] == []


@pytest.mark.parametrize("source", ["checkout", "wheel", "git URL"])
def test_econkit_lab_outside_the_checkout(source, checkout, dist, tmp_path):
    site = tmp_path / "site"
    if source == "checkout":
        site = checkout
        econkit = sys.executable, "-B", "-c", "from econkit.cli import main; main()"
    else:
        package = next(dist.glob("*.whl")) if source == "wheel" else f"git+{checkout.as_uri()}"
        offline = "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"
        install = sys.executable, "-m", "pip", "install", "--no-compile", *offline
        run(*install, "--target", site, package, cwd=tmp_path)
        econkit = (site / "bin/econkit",)
    run(*econkit, "lab", "--no-launch", cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})

    workbook = files_in(tmp_path / "workbook")
    assert workbook.pop(RECORD)
    assert_for_students(workbook)
    originals = files_in(checkout / "notebooks")
    assert workbook == {name: data for name, data in originals.items() if "/." not in f"/{name}"}
