"""Put a problem set's data files beside its handout, and tell people what to do with them."""

from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from econkit.coursework.datafiles import DataFiles, digest_of, is_inside
from econkit.drafts import replacing
from econkit.errors import EconkitError, listing

OURS = b"A problem set and its data, from econkit release."
FOR_STUDENTS = (
    "**This problem set needs {}.** Keep the data beside this notebook, with the same names and "
    "folders. On Binder or Colab, upload whatever is missing from the file list, each time that "
    "you start. Hand in only the notebook: it is marked with the original data."
)


def note_for_students(data: DataFiles) -> str:
    return FOR_STUDENTS.format(listing(f"`{name}`" for name in data.digests))


def note_for_instructor(data: DataFiles, handout: Path) -> str:
    return (
        f"These data files go to students, and are now beside it: {', '.join(data.digests)}.\n"
        f"Give students {bundle_of(handout)}, which has the notebook and those files. On a laptop "
        "they unzip it. On Binder or Colab they upload what is in it, as the notebook tells them.\n"
        "If they get the notebook from a repository, commit the data files with it."
    )


def bundle_of(handout: Path) -> Path:
    return handout.with_suffix(".zip")


def check_room(data: DataFiles, handout: Path) -> None:
    """Only a file that this handout's last release wrote, and no other needs, may be replaced."""
    folder, bundle = handout.parent.resolve(), bundle_of(handout)
    if data.digests and bundle.exists() and not _is_ours(bundle):
        raise EconkitError(
            f"{bundle} would be written over. Move it, or give another name after -o."
        )
    for name, digest in data.digests.items():
        path = folder / name
        if not is_inside(folder, name) or path.is_dir():
            raise EconkitError(
                f"The data file {name} cannot go to {path}: a link or folder is there."
            )
        if path.exists() and (present := digest_of(path)) != digest:
            users = [n.name for n in folder.glob("*.ipynb") if present.encode() in n.read_bytes()]
            if users != [handout.name]:
                raise EconkitError(
                    f"{path} differs from the master's {name}, and would be written over. If "
                    "nothing needs it, delete it. Otherwise give the master's file another name, "
                    "or release into another folder."
                )


def enclose(data: DataFiles, handout: Path) -> None:
    for name in data.digests:
        if (
            not (handout.parent / name).exists()
            or digest_of(handout.parent / name) != data.digests[name]
        ):
            with replacing(handout.parent / name) as draft:
                draft.write_bytes((data.folder / name).read_bytes())


def write_bundle(data: DataFiles, handout: Path) -> None:
    """One that an earlier release wrote is kept up to date, even if no data are left."""
    if data.digests or _is_ours(bundle_of(handout)):
        with replacing(bundle_of(handout)) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as bundle:
            bundle.comment = OURS
            for name in [handout.name, *data.digests]:
                bundle.write(handout.parent / name, name)


def _is_ours(path: Path) -> bool:
    with suppress(OSError, BadZipFile), ZipFile(path) as bundle:
        return bundle.comment == OURS
    return False
