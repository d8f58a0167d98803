"""Import the libraries once, inside bubblewrap, and fork a fresh process for each submission.

Starting Python and importing takes several times as long as running a problem set. This server
never reads a submission: it only passes on two open files. Each child first moves into namespaces
of its own, so it shares no file, process, socket or memory with the server or another submission.
"""

import ctypes
import gc
import os
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module

from econkit.coursework.limits import DISK
from econkit.coursework.running.sandbox import WRITABLE
from econkit.startup import skip_unused_imports

PRELOADED = [
    "econkit.coursework.personal",
    "econkit.data",
    "econkit.models.partial",
    "econkit.results.comparison",
    "econkit.simulation",
    "formulaic",
    "ipykernel.debugger",
    "IPython.core.completerlib",
    "IPython.extensions.storemagic",
    "matplotlib.pyplot",
    "matplotlib.backends.backend_agg",
    "scipy.stats",
]

# From Linux's sched.h: new mount, cgroup, host name, IPC, user, process and network namespaces.
NEW_NAMESPACES = 0x00020000 | 0x02000000 | 0x04000000 | 0x08000000 | 0x70000000
READ_ONLY, NO_SETUID_OR_DEVICES = 1, 2 | 4
CAPABILITY_VERSION = 0x20080522


def _call(function: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{function} failed")


def isolate() -> None:
    """Carry on as process 1 of a new, empty world. When that process ends, all in it is killed."""
    user, group = os.getuid(), os.getgid()
    _call("unshare", NEW_NAMESPACES)
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        file = os.open(f"/proc/self/{name}", os.O_WRONLY)
        os.write(file, text.encode())
        os.close(file)
    for folder in (*WRITABLE, "/proc"):
        flags = ctypes.c_ulong(NO_SETUID_OR_DEVICES | (READ_ONLY if folder == "/proc" else 0))
        options = f"size={DISK},nr_inodes=10000".encode()
        _call("mount", b"tmpfs", folder.encode(), b"tmpfs", flags, options)
    os.chdir(WRITABLE[0])
    # Give up the privileges that came with the namespaces, so that those mounts cannot be undone.
    _call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
    if os.fork():
        os._exit(0)
    os.setsid()


def can_isolate() -> bool:
    """Some systems forbid namespaces within a sandbox."""
    if not (child := os.fork()):
        with suppress(OSError):
            isolate()
            os._exit(0)
        os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def serve(marker: socket.socket) -> None:
    skip_unused_imports()
    for module in PRELOADED:
        with suppress(ImportError):  # the list only saves time, so a renamed module does no harm
            import_module(module)
    driver = import_module("econkit.coursework.running.driver")
    gc.freeze()  # a collection would copy every page of the libraries into each child
    marker.send(b"ready")
    while files := socket.recv_fds(marker, 1, 2)[1]:
        if not (child := os.fork()):
            try:
                isolate()
                marker.send(b".")  # Linux attaches this process's ID
                marker.close()
                os.dup2(files[0], 0)
                os.dup2(files[1], 1)
                os.dup2(files[1], 2)
                driver.main("fork", sandboxed=True)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        for file in files:
            os.close(file)
        if os.waitpid(child, 0)[1] != 0:
            sys.exit("A submission could not be isolated.")


if __name__ == "__main__" and can_isolate():
    serve(socket.socket(fileno=0))
