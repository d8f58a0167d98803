"""The bubblewrap command: Python and its libraries, read-only, and nothing else of this machine."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from econkit.coursework.limits import DISK
from econkit.errors import EconkitError
from econkit.startup import BEING_MARKED

PACKAGE = Path(__file__).resolve().parents[2]
WRITABLE = ("/scratch", "/dev/shm")
DATA_FOLDER = "/econkit-data"
SYSTEM = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo"]
SYSTEM += ["/etc/alternatives", "/etc/ld.so.cache"]
ON_UBUNTU = """Ubuntu 24.04 forbids that until you give it an AppArmor profile:

echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' |
  sudo tee /etc/apparmor.d/bwrap
sudo apparmor_parser -r /etc/apparmor.d/bwrap
"""
WAY_ROUND = (
    "On Windows use WSL, and on macOS a Linux host. --no-sandbox marks without it, but students' "
    "code can then read and change all your files."
)


def _libraries() -> list[Path]:
    folders = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        folders = [site.getusersitepackages(), *folders]
    return [Path(folder) for folder in folders]


def environment(home: str) -> dict[str, str]:
    """All the environment variables that a submission gets."""
    variables = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], home)
    variables |= dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    variables |= {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    return variables | {
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *_libraries()])),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PIP_NO_INDEX": "1",
        BEING_MARKED: "1",
    }


def sandboxed_python(private: Iterable[Path], data: Path | None = None) -> list[str]:
    """The command that starts Python in a sandbox, in which no `private` path can be seen.

    The folder `data` is there, read-only, as `DATA_FOLDER`.
    """
    program = shutil.which("bwrap")
    if program is None:
        raise EconkitError(
            "Marking runs students' code, so it needs the bubblewrap sandbox. On Linux, install it "
            f"with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`. {WAY_ROUND}"
        )
    python = Path(sys.executable).resolve()
    command = [program, "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000"]
    command += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--hostname", "sandbox"]
    command += ["--proc", "/proc"]
    for device in ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"):
        command += ["--dev-bind", device, device]
    for folder in WRITABLE:
        command += ["--tmpfs", folder]
    command += _mounts(python, private)
    if data:
        command += ["--ro-bind", str(data), DATA_FOLDER]
    command += ["--remount-ro", "/", "--chdir", WRITABLE[0], str(python)]

    trial = subprocess.run(
        [*command, "-c", ""], env=environment(WRITABLE[0]), capture_output=True, text=True
    )
    if trial.returncode:
        raise EconkitError(
            f"bubblewrap is installed but cannot start ({trial.stderr.strip()[-300:]}). It must be "
            f"allowed to create user namespaces. {ON_UBUNTU}\n{WAY_ROUND}"
        )
    return command


def with_disk_limit(command: list[str]) -> list[str]:
    """For a sandbox that a submission uses directly. This alone needs bubblewrap 0.7."""
    sized = [word for folder in WRITABLE for word in ("--size", str(DISK), "--tmpfs", folder)]
    return [*command[:-1], *sized, command[-1]]


def _mounts(python: Path, private: Iterable[Path]) -> list[str]:
    # Never the whole of a prefix, nor the package's parent: a course folder may be either.
    prefixes = {Path(sys.base_prefix), Path(sys.base_prefix).resolve()}
    wanted = [prefix / folder for prefix in prefixes for folder in ("lib", "lib64")]
    wanted += [*map(Path, SYSTEM), *_libraries(), PACKAGE, python]
    shown = {path for path in wanted if path.exists()}
    mounts = {path: ["--ro-bind", str(path), str(path)] for path in shown}

    covered = []
    for secret in {path.resolve() for path in private if path.exists()}:
        for root in shown:
            if root.resolve() in secret.parents:
                place = root / secret.relative_to(root.resolve())
                if secret.is_file():
                    mounts[place] = ["--ro-bind", os.devnull, str(place)]
                elif place not in mounts:
                    mounts[place] = ["--tmpfs", str(place)]
                    covered += ["--remount-ro", str(place)]
    # Parents first, so that a library inside a covered folder shows through.
    return [word for path in sorted(mounts) for word in mounts[path]] + covered
