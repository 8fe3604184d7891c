"""Setting and removing one frontmatter key."""

import re
from typing import Any

import yaml

from extractors.header import Header
from extractors.names import field_key
from extractors.toml_header import TABLE
from graphsvc.editing.document import Document
from graphsvc.editing.outline import header_of
from graphsvc.editing.quoting import toml_key, toml_value, yaml_value
from graphsvc.errors import InvalidInput

_KEY = re.compile(r"\w(?:[\w .-]{0,78}\w)?")
_FENCE = re.compile(r"(?:---+|\.\.\.|\+\+\+)\s*")
_TOML_COMMENT = re.compile(r"""(?>(?:"(?>(?:[^"\\]|\\.)*)"|'[^']*+'|\s*+[^"'#\s]|\s++(?=["']))*)(\s*#.*)""")


def set_field(document: Document, key: str, value: Any) -> None:
    """A key that is there keeps its place, spelling and comment. A new one goes last."""
    header = header_of(document)
    spans = _spans(document, header, key)
    if not spans and not _KEY.fullmatch(key):
        raise InvalidInput(f"key: {key[:80]!r} cannot be a frontmatter key. Use up to 80 letters, digits, _ and -.")
    if header.is_toml:
        _set_toml(document, header, spans, key, value)
    elif spans:
        for start, end in reversed(spans[1:]):
            document.replace(start, end, [])
        start, end = spans[0]
        written = document.line(start).partition(":")[0]
        document.set_line(start, f"{written}: {yaml_value(value)}{_comment(document.line(start))}")
        document.replace(start + 1, end, [])
    elif header.body_line > 1:
        end = _fields_end(document, header)
        document.replace(end, end, [f"{key}: {yaml_value(value)}"])
    else:
        document.replace(1, 1, ["---", f"{key}: {yaml_value(value)}", "---"])


def _set_toml(document: Document, header: Header, spans: list[tuple[int, int]], key: str, value: Any) -> None:
    """A new key goes above the first table, or it would become part of one."""
    tables = (field.line for field in header.fields if TABLE.match(document.line(field.line)))
    last = document.end_of_text(next(tables, _fields_end(document, header)))
    start, written, comment = last, toml_key(key) + " ", ""
    if spans and spans[0][0] < last:
        start = spans[0][0]
        written, _, rest = document.line(start).partition("=")
        written = written.partition(".")[0]
        comment = found[1] if (found := _TOML_COMMENT.fullmatch(rest)) else ""
    for span in reversed(spans):
        document.replace(*span, [])
    document.replace(start, start, [f"{written}= {toml_value(value)}{comment}"])
    if not header.warnings and header_of(document).warnings:
        raise InvalidInput(f"{document.slug}: {key} cannot be set in this TOML frontmatter. Write the whole page.")


def add_to_list(document: Document, key: str, values: list[str]) -> None:
    """A single value or a comma string becomes a list."""
    current = field_value(document, key) or []
    listed = current if isinstance(current, list) else [each.strip() for each in str(current).split(",")]
    set_field(document, key, [*listed, *(value for value in values if value not in listed)])


def remove_field(document: Document, key: str) -> None:
    for start, end in reversed(_spans(document, header_of(document), key)):
        document.replace(start, end, [])


def field_value(document: Document, key: str) -> Any:
    return next((field.value for field in header_of(document).fields if field_key(field.key) == field_key(key)), None)


def _spans(document: Document, header: Header, key: str) -> list[tuple[int, int]]:
    """The lines of each entry for the key, less the comments and blank lines that lead up to the next one."""
    starts = sorted({field.line for field in header.fields})
    ends = dict(zip(starts, [*starts[1:], _fields_end(document, header)], strict=False))
    spans = []
    for start in sorted({field.line for field in header.fields if field_key(field.key) == field_key(key)}):
        end = ends[start]
        is_text_block = re.search(r":\s+[|>]", document.line(start))
        while end > start + 1 and _is_aside(document.line(end - 1), indented_too=not is_text_block):
            end -= 1
        spans.append((start, end))
    return spans


def _is_aside(line: str, *, indented_too: bool) -> bool:
    return not line.strip() or (line.lstrip() if indented_too else line).startswith("#")


def _fields_end(document: Document, header: Header) -> int:
    is_closed = header.body_line > 1 and _FENCE.fullmatch(document.line(header.body_line - 1))
    return header.body_line - 1 if is_closed else header.body_line


def _comment(line: str) -> str:
    """The comment that ends an entry's first line, with the space before it."""
    if "#" not in line:
        return ""
    try:
        tokens: list[Any] = list(yaml.scan(line))
    except yaml.YAMLError:
        return ""
    rest = line[max(token.end_mark.index for token in tokens if token.end_mark.index > token.start_mark.index) :]
    return rest if rest.lstrip().startswith("#") else ""
