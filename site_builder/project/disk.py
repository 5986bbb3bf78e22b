"""Writing so that a crash, a full disk or a second run leaves nothing half done."""

import ctypes
import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

Content = bytes | IO[bytes]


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


def content_hash(content: Content) -> str:
    digest = hashlib.sha256()
    for block in _blocks(content):
        digest.update(block)
    return digest.hexdigest()


def _blocks(content: Content) -> Iterator[bytes]:
    if isinstance(content, bytes):
        yield content
    else:
        content.seek(0)
        yield from iter(lambda: content.read(2**20), b"")


@contextmanager
def writing(what: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"{what} cannot be written ({error.strerror}). What was there before is kept."
        ) from None


@contextmanager
def scratch_file() -> Iterator[IO[bytes]]:
    """Nameless, so a kill leaves nothing. On a full disk, its failure to close must not hide the cause."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        yield file
    finally:
        with suppress(OSError):
            file.close()


def write_files(folder: Path, files: Mapping[str, Content], durable: bool = False) -> None:
    """`durable` files reach the disk before this returns, for what cannot be built again."""
    for inner in {name.rpartition("/")[0] for name in files}:
        with writing(folder / inner):
            (folder / inner).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with writing(path := folder / name), path.open("xb") as file:
            file.writelines(_blocks(content))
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
