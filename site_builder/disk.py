"""Writing so that a crash, a full disk or a second run leaves nothing half done."""

import ctypes
import hashlib
import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock


def lock(path: Path) -> "BaseFileLock":
    """One writer at a time for `path`. The system releases it if the holder is killed."""
    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:24]
    return FileLock(Path(tempfile.gettempdir(), f"site-builder-{name}.lock"))


def write_files(folder: Path, files: Mapping[str, bytes], durable: bool = False) -> None:
    """`durable` files reach the disk before this returns, for what cannot be built again."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())


def replace_file(path: Path, content: bytes) -> None:
    path = path.resolve()
    stage = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        write_files(path.parent, {stage.name: content}, durable=True)
        stage.replace(path)
    finally:
        stage.unlink(missing_ok=True)


def exchange(a: Path, b: Path) -> bool:
    """Swap two folders in one step. False where the system or the disk cannot; Python has no call for it."""
    at_cwd, swap = -100, 2
    first, second = os.fsencode(a), os.fsencode(b)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "renameat2"):
        return bool(libc.renameat2(at_cwd, first, at_cwd, second, swap) == 0)
    if sys.platform == "darwin":
        return bool(ctypes.CDLL(None).renamex_np(first, second, swap) == 0)
    return False
