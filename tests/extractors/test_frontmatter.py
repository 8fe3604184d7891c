"""Frontmatter as people leave it: read as far as it can be, repaired on request, refused past its limits."""

import pytest

from extractors.errors import PageTooComplex
from extractors.header import repair_header

IMPERFECT = [
    ("---\ntitle: Pump: phase two\nkind: a\n---\nBody: x\n", {"title": "Pump: phase two", "kind": "a"}),
    ("---\ntitle: *Draft*\nkind: a\n---\nBody: x\n", {"title": "*Draft*", "kind": "a"}),
    ("---\ntags: [x, y\nkind: a\n---\nBody: x\n", {"tags": ["x", "y"], "kind": "a"}),
    ('---\ntitle: "Open\nkind: a\n---\nBody: x\n', {"title": "Open", "kind": "a"}),
    ("---\nwho:\n\t- @ila\n\t- @oren\n---\nBody: x\n", {"who": ["@ila", "@oren"]}),
    ("---\ntitle:Pump\nkind: a\n---\nBody: x\n", {"title": "Pump", "kind": "a"}),
    ("---\ntitle: A: b\n\nBody: x\n\nMore text.\n\n---\nEnd.\n", {"title": "A: b"}),
    (
        "---\nkind: a\nstray words\nother: b\nlast: [\n---\nBody: x\n",
        {"kind": "a stray words", "other": "b", "last": []},
    ),
    ("---\nstray words\nkind: a\n---\nBody: x\n", {"kind": "a"}),
]


@pytest.mark.parametrize(("text", "fields"), IMPERFECT)
def test_imperfect_frontmatter_is_read_with_a_warning(read, text, fields):
    page = read(text)
    assert page.nodes[0].fields == fields
    assert page.nodes[0].passages[0].text.startswith("Body: x")
    assert page.warnings[0].message.startswith("frontmatter")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "fields"), IMPERFECT)
def test_a_repair_keeps_the_meaning_and_the_body(read, text, fields, newline):
    text = text.replace("\n", newline)
    repaired = repair_header(text)
    assert (read(repaired).nodes[0].fields, read(repaired).warnings) == (fields, [])
    assert repaired.endswith(text[text.index("Body") :])
    assert repaired.count("\n") == repaired.count(newline)
    assert repair_header(repaired) == repaired


def test_scalars_stay_as_written(read):
    page = read("---\nCountry: NO\ncode: 0012\ncontent: [[X]] # why\nbase: &b [1]\ncopy: *b\n---\n")
    assert page.nodes[0].fields == {"country": "NO", "code": "0012", "content": "[[X]]", "base": ["1"], "copy": ["1"]}
    assert page.warnings == []


def test_rules_around_text_are_not_frontmatter(read):
    page = read("---\n\nJust words, and [[a link]].\n\n---\nMore.")
    assert (page.nodes[0].fields, page.warnings, len(page.claims)) == ({}, [], 1)


@pytest.mark.parametrize(
    "text",
    [
        "---\nVisibility: Private\n---",
        "---\ntitle: a: b\nvisibility: private # keep\ntags: [\n---",
        "---\nvisibility: public\nvisibility: private\n---",
        "\n\n---\nvisibility: 'private\n\nText",
        "---\nstray words\nvisibility: private\n---",
        "visibility:: private\n\n- text",
    ],
)
def test_a_private_page_stays_private_however_it_is_marked(read, text):
    assert read(text).private


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}x]\n" for n in range(1, 9))


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("a: " + "x" * 70_000, "characters"),
        ("a: " + "[" * 30_000, "deep"),
        ("a: " + "{b: " * 5_000, "deep"),
        ("a:\n " + "- " * 20_000 + "x", "deep"),
        ("a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99)), "deep"),
        (BOMB, "aliases"),
    ],
)
def test_frontmatter_past_a_limit_is_refused(read, source, limit):
    with pytest.raises(PageTooComplex, match=limit):
        read(f"---\n{source}\n---\n")


def test_an_alias_to_itself_is_only_a_warning(read):
    assert read("---\na: &a [*a]\n---").warnings
