"""Which of a project's other files are published. Backups, drafts and stray data must stay private."""

from pathlib import PurePosixPath

PICTURES = {".apng", ".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"}
MEDIA = {".m4a", ".mp3", ".mp4", ".ogg", ".vtt", ".wav", ".webm"}
FONTS = {".otf", ".ttf", ".woff", ".woff2"}
WEB = {".css", ".htm", ".html", ".js", ".mjs", ".webmanifest"}
# Hosts and crawlers look for the first two, and fonts travel with their licences.
WELL_KNOWN = {"CNAME", "robots.txt", "LICENSE.txt", "OFL.txt"}
# Any of these could hold licensed odds or private notes.
DOCUMENTS = {".csv", ".docx", ".gz", ".ipynb", ".json", ".parquet", ".pdf", ".py", ".r", ".tsv", ".txt"}
DOCUMENTS |= {".xlsx", ".xml", ".zip"}


def is_asset(name: str) -> bool:
    """Published always, since a style sheet or a script may be what asks for it."""
    path = PurePosixPath(name)
    return path.name in WELL_KNOWN or path.suffix.lower() in PICTURES | MEDIA | FONTS | WEB


def is_document(name: str) -> bool:
    """Published only if a page links to it."""
    return PurePosixPath(name).suffix.lower() in DOCUMENTS and not is_asset(name)
