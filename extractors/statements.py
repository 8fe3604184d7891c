"""Writes the Markdown line that states, ends or denies an edge. `structure.statements` reads it."""

from urllib.parse import quote

from extractors.links import wikilink_ref


def statement_line(
    relation: str,
    target: str,
    *,
    source: str | None = None,
    since: str | None = None,
    until: str | None = None,
    ended: bool = False,
    denied: bool = False,
) -> str:
    """A list item about two slugs. Without `source` it is about the page that holds it."""
    times = [f"since {since}" if since else "", f"until {until}" if until else "ended" if ended else ""]
    note = ", ".join(filter(None, times))
    words = [source and _link(source), "not" if denied else "", relation, _link(target), note and f"({note})"]
    return "- " + " ".join(filter(None, words))


def _link(slug: str) -> str:
    """Characters that would end the link, or start markup in it, are percent-escaped."""
    page, mark, anchor = slug.partition("#")
    if wikilink_ref(page) is None or page.lower().endswith(".md"):  # it would pass for an attachment, or lose its end
        slug = f"{page}.md{mark}{anchor}"
    return "[[" + "".join(quote(character) if character in "[]|%`<>\\\n" else character for character in slug) + "]]"
