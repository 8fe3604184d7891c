"""Text from a page, short enough for one line of a reply."""


def clip(text: str, length: int) -> str:
    """On one line, and cut between words where there is a gap near the end."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: max(line.rfind(" ", 0, length), length * 3 // 4)] + "…"
