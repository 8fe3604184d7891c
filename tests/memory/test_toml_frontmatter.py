"""Frontmatter between lines of `+++` is read, edited and exported as TOML."""

import pytest

from extractors.errors import PageTooComplex
from extractors.header import read_header
from graphsvc.editing import fields
from graphsvc.editing.document import Document
from graphsvc.errors import InvalidInput
from graphsvc.exchange.okf import Concept, okf_page
from graphsvc.service.rename import Rename, rename

PAGE = '+++\nTitle = "No. #1"  # kept\ntags = [\n  "a",\n]\ndraft = true\n\n[extra]\nrank = 2\n+++\nBody\n'


def test_values_are_read_as_text_with_their_lines():
    header = read_header(PAGE)
    assert [(each.key, each.value, each.line) for each in header.fields] == [
        ("Title", "No. #1", 2),
        ("tags", ["a"], 3),
        ("draft", "true", 6),
        ("extra", {"rank": "2"}, 8),
    ]
    assert (header.body, header.body_line, header.warnings) == ("Body\n", 11, [])


def test_a_broken_line_costs_no_other():
    header = read_header('+++\ntitle = Pump\nvisibility = "private"\n+++\n')
    assert [each.value for each in header.fields] == ["Pump", "private"]
    assert "TOML" in header.warnings[0].message


@pytest.mark.parametrize("line", ["a = " + "[" * 30 + "]" * 30, "a = " + "[" * 5000, "a." * 30_000 + "a = 1"], ids=len)
def test_deep_nesting_is_refused(line):
    with pytest.raises(PageTooComplex, match="nested"):
        read_header(f"+++\n{line}\n+++\n")


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("title", 'A "b"', '"No. #1"', '"A \\"b\\""'),
        ("tags", ["b", "c"], '[\n  "a",\n]', '["b", "c"]'),
        ("due by", 3, "true\n", 'true\n"due by" = 3\n'),
        ("extra", {"rank": 3}, "true\n\n[extra]\nrank = 2\n", "true\nextra = {rank = 3}\n\n"),
    ],
)
def test_setting_a_key_keeps_every_other_byte(key, value, old, new):
    document = Document("page", PAGE.encode())
    fields.set_field(document, key, value)
    assert document.data.decode() == PAGE.replace(old, new)


def test_null_is_refused():
    with pytest.raises(InvalidInput, match="no null"):
        fields.set_field(Document("page", PAGE.encode()), "draft", None)


def test_a_rename_rewrites_values(open_vault, root, triples):
    service = open_vault({"people/ila.md": '+++\ncompany = "orgs/tolvex"\n+++\n', "orgs/tolvex.md": ""})
    rename(service, Rename("orgs/tolvex", "orgs/quarn"))
    assert (root / "people/ila.md").read_text() == '+++\ncompany = "orgs/quarn"\n+++\n'
    assert triples(service) == {("people/ila", "works_at", "orgs/quarn")}


def test_a_bundle_has_yaml():
    text = okf_page(Concept("page", "No. #1", "note", None, "", []), PAGE.encode(), lambda *_: None).decode()
    header = read_header(text)
    assert not header.is_toml
    assert {each.key for each in header.fields} == {"title", "tags", "draft", "extra", "type"}
