"""A team's name as the name of its page."""

import hashlib
import re
import unicodedata

MAX_LENGTH = 60
# Windows' devices, a folder's front page, and what could be taken for another name's hash.
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|index|.*-[\da-f]{6,}")


def team_slug(name: str) -> str:
    """From the name alone, so that no other team's arrival can move a page.

    Only the usual spelling of a slug ("Real Madrid", or a code such as "BOS") has it bare. Others add a hash.
    """
    letters = name if name.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    slug = "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:MAX_LENGTH].rstrip("-")
    usual = slug.upper() if len(slug) <= 3 else slug.replace("-", " ").title()
    if slug and name == usual and not RESERVED.fullmatch(slug):
        return slug
    # Where the slug has lost much of the name, the hash alone may have to tell thousands of teams apart.
    digits = 6 if slug and letters.isascii() and len(letters) <= MAX_LENGTH else 16
    return f"{slug or 'team'}-{hashlib.sha256(name.encode()).hexdigest()[:digits]}"
