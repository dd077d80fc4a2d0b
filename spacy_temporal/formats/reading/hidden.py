"""Which files in a folder or an archive are nobody's documents."""

from collections.abc import Callable

_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


def is_hidden(path: str, exists: Callable[[str], bool]) -> bool:
    """`path` starts from the folder that was named, has forward slashes, and is asked of `exists`.

    Left out are hidden files, Word's lock files, and the pictures and scripts of a saved page.
    """
    parts = path.removeprefix("./").split("/")
    if len(parts) > 2 and parts[-2] in ("cur", "new"):
        parts[-3] = parts[-3].lstrip(".")  # A Maildir keeps sent mail in .Sent.
    pages = (
        "/".join(parts[: number + 1]).removesuffix("_files") + suffix
        for number, part in enumerate(parts[:-1])
        if part.endswith("_files")
        for suffix in (".html", ".htm")
    )
    is_dotted = any(x != ".." and (x.startswith((".", "~$")) or x in _CLUTTER) for x in parts)
    return is_dotted or any(map(exists, pages))
