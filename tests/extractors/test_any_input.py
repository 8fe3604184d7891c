"""Pages as editors save them give the same claims, and no input crashes the reader or makes it crawl."""

import re
import time
import unicodedata
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.errors import PageTooComplex
from extractors.model import Page

PAGE = """---
type: meeting
title: Café review
attendees:
  - "[[Zoë Quill]]"
  - Renée Ash
---
Subject: [[Crème]]

## Decisions
- Order more from [[Crème]].

| Attendee | Since |
|---|---|
| [[Ila\\|her]] | 2021 |
"""
SAVED_AS = {
    "mark": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "upper keys": lambda text: re.sub(r"(?m)^\w+:", lambda key: key.group().upper(), text),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "blank lines first": lambda text: "\n \n" + text,
    "trailing spaces": lambda text: text.replace("\n", " \n"),
}


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=SAVED_AS)
def test_the_same_edges_however_a_page_is_saved(edges, change):
    others = {f"{slug}.md": "" for slug in ("people/Zoë Quill", "people/Renée Ash", "people/Ila", "orgs/Crème")}
    assert edges(others | {"m.md": change(PAGE)}) == [
        "m about orgs/Crème",
        "m#order-more-from-creme decided_in m",
        "m#order-more-from-creme mentions orgs/Crème",
        "people/Ila attended m",
        "people/Renée Ash attended m",
        "people/Zoë Quill attended m",
    ]


SYNTAX = (
    "\n¦\n\n¦---\n¦- ¦  - ¦1. ¦# ¦## ¦> ¦[[¦]]¦(¦)¦[¦]¦`¦```\n¦~~¦**¦%%¦<!--¦-->¦<div>¦<pre>¦<br>¦: ¦:: ¦, ¦ — ¦. ¦|"
)
LINKS = "[[a]]¦[[#1]]¦[b](c.md)¦![d](e)¦[[f#g]]¦https://e.org/adr/1¦ADR-1¦D-2¦12¦2031-04-09¦03/04/2031¦[ ] "
WORDS = "Owner¦Attendees¦Decisions¦Status¦Status:¦superseded by ¦replaces ¦not ¦works_at ¦former ¦Ila¦ and ¦title: "
ODDITIES = 'İ¦ß¦青¦\t¦\\¦"¦&a ¦*a¦{¦}¦\ufffc¦\ue000¦\x00¦relations:\n  ¦@effective[2031,)¦\n|Owner|To|\n|-|-|\n|'
PIECES = "¦".join([SYNTAX, LINKS, WORDS, ODDITIES]).split("¦")
SLUGS = ["a", "meetings/m", "decisions", "adr/0002-x", "people/Ila", "log"]


@settings(max_examples=400)
@given(st.sampled_from(SLUGS), st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_sound_page(read, slug, text):
    with suppress(PageTooComplex):
        page = read(text, slug)
        assert len({node.anchor for node in page.nodes}) == len(page.nodes)
        assert all(1 <= claim.line <= text.count("\n") + 1 for claim in page.claims)
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(page), type=Page) == page


@pytest.mark.parametrize("opening", ["", "Owner: ", "## Status\nSuperseded by ", "<div>\n"])
@pytest.mark.parametrize(
    "unit", ["[", "[[a|", "[a](", "(a:: ", "[[a]], ", "~~a~~ ", "%%", "<a ", "ADR-1, ", " ", "- D-1: a\n"]
)
def test_time_grows_with_the_text(read, opening, unit):
    def seconds(size):
        started = time.process_time()
        read(opening + unit * (size // len(unit)), "decisions")
        return time.process_time() - started

    limit = 24 * seconds(2_000) + 0.1
    assert any(seconds(16_000) < limit for _ in range(3))  # a garbage collection may fall in one run


def test_a_page_with_too_many_links_is_refused(read):
    with pytest.raises(PageTooComplex, match="links"):
        read("[[a]] " * 200_001)
