"""Names of machines and activities: when two are the same, and how they become file names."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

UNKNOWN = "unknown"


def tidy(name: str) -> str:
    """Drop outer and repeated white space, and compose accents as one character."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\u200b", "").split())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spaces, letter width or a final full stop."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().removesuffix(".") or name.strip()


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name to the commonest of the spellings that differ from it only in case or spaces."""
    counts = Counter(names)
    usual = dict[str, str]()
    for name, _ in counts.most_common():
        usual.setdefault(name_key(name), tidy(name))
    return {name: usual[name_key(name)] for name in counts}


def slug(name: str) -> str:
    """A name that is safe in a path or wildcard. Names that lose characters get a hash, to stay apart."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name_key(name))[:48].strip("-")
    if plain and plain.replace("-", " ") == name_key(name):
        return plain
    return f"{plain or 'x'}--{hashlib.sha256(name_key(name).encode()).hexdigest()[:6]}"


def folder_name(name: str) -> str:
    """The name itself if every system allows it for a folder and no output is called so, or else its slug."""
    is_plain = re.fullmatch(r"\w([\w ().,+#&'-]*[\w)])?", name) and len(name.encode()) <= 100
    is_reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.(csv|html)", name, re.IGNORECASE)
    if is_reserved:
        return f"machine-{slug(name)}"
    return name if is_plain else slug(name)
