"""Names come from users' files, and must not steer the terminal."""


def printable(text: str, keep: str = "") -> str:
    """The text with escapes such as `\\x1b` for control characters, but for those in `keep`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
