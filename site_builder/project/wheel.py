"""This copy of site-builder as a wheel, for a workflow to install.

It is in no package index, where its name may be a stranger's, and a workflow cannot reach the author's disk.
"""

import base64
import hashlib
import io
import zipfile
from importlib import metadata

from site_builder.project.overrides import DEFAULT_NAMES, DEFAULTS, PACKAGE

WHEEL = "Wheel-Version: 1.0\nGenerator: site-builder\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """Its file name and content."""
    installed = metadata.distribution("site-builder")
    stem = f"site_builder-{installed.version}"
    about = {name: installed.read_text(name) or "" for name in ("METADATA", "entry_points.txt")}
    files = _code_and_defaults() | {
        f"{stem}.dist-info/{name}": text.encode() for name, text in (about | {"WHEEL": WHEEL}).items()
    }
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so the same code gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", packed.getvalue()


def _code_and_defaults() -> dict[str, bytes]:
    roots = {"site_builder": PACKAGE} | {
        f"site_builder/defaults/{name}": DEFAULTS / name for name in DEFAULT_NAMES
    }
    paths = {
        "/".join((place, *path.relative_to(root).parts)): path
        for place, root in roots.items()
        for path in (root, *root.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
    return {name: paths[name].read_bytes() for name in sorted(paths)}


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
