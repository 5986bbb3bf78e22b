"""Writing so that a crash, a full disk or a second run leaves nothing half done."""

import ctypes
import hashlib
import io
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """One writer at a time for `path`. The system releases the lock if its holder is killed."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            import fcntl

            # Locking the parent folder leaves no file behind, and holds between users and containers.
            folder = os.open(path.parent, os.O_RDONLY)
            held.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
        except (ImportError, OSError):  # Windows and some network disks cannot lock a folder
            from filelock import FileLock

            name = hashlib.sha256(os.fsencode(path)).hexdigest()[:24]
            held.enter_context(FileLock(Path(tempfile.gettempdir(), f"site-builder-{name}.lock")))
        yield


def content_hash(content: bytes | io.BufferedReader) -> str:
    digest = hashlib.sha256(content) if isinstance(content, bytes) else hashlib.file_digest(content, "sha256")
    return digest.hexdigest()


@contextmanager
def writing(what: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"{what} cannot be written ({error.strerror}). What was there before is kept."
        ) from None


def write_durably(folder: Path, files: Mapping[str, bytes]) -> None:
    """They reach the disk before this returns, for what cannot be built again."""
    for name, content in files.items():
        with writing(path := folder / name):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())


def replace_file(path: Path, content: bytes) -> None:
    path = path.resolve()
    stage = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        write_durably(path.parent, {stage.name: content})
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
