"""The three ways to install must give the same workbook."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from jupyter_server.serverapp import ServerApp
from jupyterlab.commands import get_app_dir
from jupyterlab_server.settings_utils import get_settings

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.mark.parametrize(
    ("file", "itself"), [("environment.yml", ["--editable ."]), ("binder/environment.yml", [])]
)
def test_an_environment_file_agrees_with_pyproject(file, itself):
    environment = yaml.safe_load((ROOT / file).read_text(encoding="utf-8"))
    *from_conda, from_pip = environment["dependencies"]
    # On conda-forge, plain "matplotlib" would bring Qt with it.
    listed = [line.replace("matplotlib-base", "matplotlib") for line in from_conda]
    nbval = [line for line in PROJECT["optional-dependencies"]["test"] if line.startswith("nbval")]
    expected = ["python=3.12", "pip", *PROJECT["dependencies"], *nbval, *itself]
    assert sorted(listed + from_pip["pip"]) == sorted(expected)
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_binder_installs_the_package_after_the_environment():
    assert "pip install --no-deps --editable ." in (ROOT / "binder/postBuild").read_text()


def test_make_builds_the_environment_again_only_when_the_folder_has_moved(tmp_path):
    folder = tmp_path / "my course"
    (folder / "econkit/publish/kit").mkdir(parents=True)
    for name in ("Makefile", "econkit/publish/kit/Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, folder / name)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", ".venv"], cwd=folder, check=True)
    (folder / ".venv/bin/pip").touch(0o755)
    (folder / ".venv/installed").touch()

    def planned(folder):
        return subprocess.check_output(["make", "--dry-run", "lab"], cwd=folder, text=True)

    assert "install" not in planned(folder)
    after_moving = planned(folder.rename(tmp_path / "my"))
    assert "-m venv --clear" in after_moving and "pip install" in after_moving


def test_jupyterlab_runs_slider_callbacks_on_the_main_thread(tmp_path):
    app = Path(get_app_dir())
    plugin = "@jupyterlab/apputils-extension:kernels-settings"
    settings, _ = get_settings(str(app / "settings"), str(app / "schemas"), str(tmp_path), plugin)
    assert settings["schema"]["properties"]["commsOverSubshells"]["default"] == "disabled"
    # That is already the default in some releases, so check that ours is installed too.
    ours = json.loads((app / "settings/overrides.d/econkit.json").read_text())
    assert ours[plugin]["commsOverSubshells"] == "disabled"


def test_a_plain_jupyter_server_enables_the_snapshots():
    server = ServerApp()
    server.find_server_extensions()
    assert server.jpserver_extensions["econkit.snapshots"] is True


@pytest.mark.parametrize(("forbid", "summary"), [("", "2 skipped"), ("1", "1 failed, 1 error")])
def test_skips_can_be_forbidden(tmp_path, forbid, summary):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/conftest.py").write_text((ROOT / "tests/conftest.py").read_text())
    (tmp_path / "test_one.py").write_text("import pytest\ndef test(): pytest.skip('no browser')")
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('absent')")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env=os.environ | {"ECONKIT_FORBID_SKIPS": forbid, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert summary in result.stdout
    assert result.returncode == bool(forbid)
