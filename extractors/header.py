"""Frontmatter, read as far as it is readable."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler
from msgspec import Struct

from extractors.errors import PageTooComplex
from extractors.model import Note
from extractors.toml_header import FENCED, load_toml, toml_keys

MAX_CHARACTERS = 64 * 1024
MAX_DEPTH = 20
MAX_VALUES = 20_000  # once aliases are expanded

_TOO_DEEP = f"frontmatter is nested more than {MAX_DEPTH} deep: flatten it"
_DEEP_BRACKETS = re.compile(rf"[\[{{]{{{MAX_DEPTH + 1}}}")
# TOML's parser takes quadratic time on a key of many dotted parts.
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?>(?:[^"\\\n]|\\.)*)"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")
# Without anchors, deep indents, or collections opened on one line, only brackets can nest far.
_MAY_BE_LARGE = re.compile(r"&|\n {5}|[-:][ \t]+[-?:]\s|\?\s")
_YAML = YAMLHandler()
_OPENING = re.compile(r"\s*+(?<![^\n])---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_KEY = re.compile(r"""^["']?([^\s:#"'\-\[{>|*`][^:\n"']{0,80}+)["']?:(?!//)""", re.MULTILINE)
_YAML_LINES = re.compile(r"(?>(?:(?:[\w\-][\w\- ]{0,40}:|[ \t]++\S|- )[^\n]*+(?:\n|\Z))+)")
# YAML would read `[[X]]` as a list in a list, and refuses `[[X]], [[Y]]` and `[X](x.md)`.
_BARE_LINK = re.compile(
    r"""^([ \t]*+(?:- ++)?(?:[^\s:\["'][^:\n\[]*+:[ \t]++)?)(?<=[ \t])"""
    r"""((?:\[ ?)?\[\[[^\[\]\n"']?[^\[\]\n]*+\]\].*|\[?\[[^\[\]\n"]*+\]\(.*)$""",
    re.MULTILINE,
)
_WIKILINK = re.compile(r"\[\[[^\[\]]++\]\]")
_TRAILING_COMMENT = re.compile(r"\]\] ++# .*")


class Field(Struct):
    key: str  # as written
    value: Any  # a string, or lists and mappings of strings
    line: int


class Header(Struct):
    fields: list[Field]
    body: str
    body_line: int = 1
    warnings: list[Note] = []
    is_toml: bool = False


def read_header(text: str) -> Header:
    """Split off the frontmatter of a page whose lines end in LF."""
    fenced = FENCED.match(text)
    found = (*fenced.span(1), fenced.end()) if fenced else _locate(text)
    if found is None:
        return Header([], text)
    start, end, body_start = found
    source, line = text[start:end], text.count("\n", 0, start) + 1
    if len(source) > MAX_CHARACTERS:
        raise PageTooComplex(f"frontmatter is over {MAX_CHARACTERS:,} characters: move long values into the body")
    header = Header([], text[body_start:], text.count("\n", 0, body_start) + 1, is_toml=bool(fenced))
    if fenced:
        _read_toml(header, source, line)
        return header
    if end == body_start:
        header.warnings.append(Note(line - 1, "frontmatter is not closed: add a line of `---` after it"))
    entries = list(_entries(source, line))
    whole = _load(source)
    if whole is not None and len(whole) == len(entries):
        header.fields = [Field(key, value, at[2]) for (key, value), at in zip(whole.items(), entries, strict=True)]
        return header
    for key, entry, at in entries:  # one bad or repeated key must not cost the others
        values = _load(entry)
        if values is None:
            values = {key: _salvage(entry)}
            if whole is None:
                header.warnings.append(Note(at, f"frontmatter `{key}` is not valid YAML and was read as plain text"))
        header.fields += [
            Field(name, (whole or {}).get(name, value) if "*" in entry else value, at) for name, value in values.items()
        ]
    if whole is None and not header.warnings:
        header.warnings.append(Note(line, "frontmatter is not valid YAML: only its `key: value` lines were read"))
    return header


def _read_toml(header: Header, source: str, line: int) -> None:
    if _DEEP_KEY.search(source):
        raise PageTooComplex(_TOO_DEEP)
    try:
        whole = load_toml(source)
    except RecursionError:
        raise PageTooComplex(_TOO_DEEP) from None
    if whole is None:
        header.warnings.append(Note(line, "frontmatter is not valid TOML: only its `key = value` lines were read"))
    done = 0
    for key, start, rest in toml_keys(source):
        line, done = line + source.count("\n", done, start), start
        if whole is None and rest:
            header.fields.append(Field(key, _salvage(f":{rest}"), line))
        elif whole and key in whole:
            header.fields.append(Field(key, _as_text(whole.pop(key)), line))


def _as_text(value: Any, depth: int = 1) -> Any:
    """With every scalar as a string, as YAML's are read."""
    if depth > MAX_DEPTH:
        raise PageTooComplex(_TOO_DEEP)
    if isinstance(value, dict):
        return {key: _as_text(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_text(inner, depth + 1) for inner in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def repair_header(text: str) -> str:
    """The page with valid frontmatter that means what it was read to mean. Every other character stays."""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = text.split("\n")
    plain = text.replace("\r\n", "\n")
    found = _locate(plain)
    if found is None:
        return text
    start, end, body_start = found
    ending = newline.removesuffix("\n")
    if end == body_start:
        lines.insert(plain.count("\n", 0, end) + (plain[end - 1] != "\n"), "---" + ending)
    if _load(plain[start:end]) is None:
        for key, entry, at in reversed(list(_entries(plain[start:end], plain.count("\n", 0, start)))):
            if _load(entry) is None:
                value = json.dumps(_salvage(entry), ensure_ascii=False)
                lines[at : at + entry.rstrip().count("\n") + 1] = [f"{key}: {value}{ending}"]
        first_key = _KEY.search(plain, start, end)
        for at in range(plain.count("\n", 0, start), plain.count("\n", 0, first_key.start() if first_key else end)):
            if lines[at].strip() and not lines[at].lstrip().startswith("#"):
                lines[at] = f"# {lines[at]}"  # it belongs to no key, and is kept as a comment
    return "\n".join(lines)


def _locate(text: str) -> tuple[int, int, int] | None:
    """Where the frontmatter starts and ends, and where the body starts."""
    opening = _OPENING.match(text)
    if opening is None:
        return None
    start = opening.end()
    closing = _CLOSING.search(text, start)
    run = _YAML_LINES.match(text, start)
    if closing is not None:
        source = text[start : closing.start()]
        # A rule further down does not close frontmatter that was left open: text between them gives that away.
        rest = text[run.end() : closing.start()] if run else source
        is_unbroken = "\n\n" not in f"\n{source}".rstrip() and _KEY.search(source) is not None
        ends_in_key = _KEY.match(source.removesuffix("\n").rpartition("\n")[2]) and _KEY.match(source)
        if is_unbroken or ends_in_key or _is_yaml_throughout(rest) or (run and not rest.startswith(("\n", "#"))):
            return start, closing.start(), closing.end()
    return (start, run.end(), run.end()) if run and _KEY.match(text, start) else None


def _is_yaml_throughout(source: str) -> bool:
    lines = [line for line in source.split("\n") if line.strip()]
    return all(line[0] in " \t#-]}" or _KEY.match(line) for line in lines)


def _entries(source: str, line: int) -> Iterator[tuple[str, str, int]]:
    """Each top-level key, with its text and line."""
    keys = list(_KEY.finditer(source))
    done = 0
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(source)], strict=False):
        line += source.count("\n", done, key.start())
        done = key.start()
        yield key[1].strip(), source[done:end], line


def _load(source: str) -> dict[str, Any] | None:
    if "[" in source:
        source = _BARE_LINK.sub(_quote_links, source)
    try:
        if _MAY_BE_LARGE.search(source) or source.count("[") + source.count("{") > MAX_DEPTH // 3:
            _check_size(source)
        values = _YAML.load(source, Loader=yaml.CBaseLoader)
    except (yaml.YAMLError, UnicodeError):
        if _DEEP_BRACKETS.search(source):  # the parser gives up on these before it reports their depth
            raise PageTooComplex(_TOO_DEEP) from None
        return None
    return {} if values is None else values if isinstance(values, dict) else None


def _quote_links(bare: re.Match[str]) -> str:
    value = bare[2].rstrip()
    if value.startswith(("[[[", "[ [[")) and value.endswith("]"):
        return bare[1] + json.dumps(_WIKILINK.findall(value), ensure_ascii=False)
    return bare[1] + json.dumps(_TRAILING_COMMENT.sub("]]", value), ensure_ascii=False)


def _check_size(source: str) -> None:
    """Measure the values that loading would build, without building them."""
    total = 0
    anchored: dict[str, tuple[int, int]] = {}  # the size and height of what each anchor stands for
    stack: list[list[Any]] = []  # the anchor, the total at its start and the greatest depth, of each open collection
    for event in yaml.parse(source, Loader=yaml.CBaseLoader):
        depth = len(stack)
        if isinstance(event, yaml.ScalarEvent):
            size = 1 + len(event.value) // 16
            anchored[event.anchor or ""] = (size, 0)
            total += size
        elif isinstance(event, yaml.AliasEvent):
            size, height = anchored.get(event.anchor or "", (1, 0))
            total, depth = total + size, depth + height
        elif isinstance(event, yaml.CollectionStartEvent):
            stack.append([event.anchor, total, depth + 1])
            total, depth = total + 1, depth + 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, depth = stack.pop()
            anchored[anchor or ""] = (total - before, depth - len(stack))
        if stack:
            stack[-1][2] = max(stack[-1][2], depth)
        if depth > MAX_DEPTH:
            raise PageTooComplex(_TOO_DEEP)
        if total > MAX_VALUES:
            raise PageTooComplex(f"frontmatter holds more than {MAX_VALUES:,} values once aliases are expanded")


def _salvage(entry: str) -> str | list[str]:
    """What the author of an entry that is not YAML most likely meant."""
    first, *rest = [line.strip() for line in entry.partition(":")[2].rstrip().split("\n")]
    if not first and rest and all(line.startswith("-") for line in rest if line):
        return [_unquote(line[1:]) for line in rest if line]
    value = " ".join(filter(None, [first, *rest]))
    if value.startswith("[") and not value.startswith("[[") and ("]" not in value or value.endswith("]")):
        return [_unquote(item) for item in value.removeprefix("[").removesuffix("]").split(",") if item.strip()]
    return _unquote(value)


def _unquote(value: str) -> str:
    value = value.strip()
    quote = value[:1]
    if quote in ("'", '"') and (value.endswith(quote) or value.count(quote) == 1):
        return value[1:].removesuffix(quote)
    return value
