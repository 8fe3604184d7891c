"""Callers' text, written so that it stays text."""

import json
import re
from typing import Any

import yaml

from extractors.header import MAX_DEPTH
from graphsvc.errors import InvalidInput, LimitExceeded
from graphsvc.index.when import is_date

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_OPENS_BLOCK = re.compile(
    r"^([ \t]*)([#>|]|[-*+](?=[ \t]|$)|[-=_*](?=[-=_* \t]*$)|-(?=--)|`(?=``)|~(?=~~)|\[(?=.*\]:))"
)
_NUMBERED = re.compile(r"^([ \t]*\d+)([.)](?:[ \t]|$))")
_FIELD_MARK = re.compile(r"([\[(][^\[\]():]{1,52})::|::(?=[\s\[]|$)")
_CODE = re.compile(r"(?<![`\\])(`[^`]+`)(?!`)")
_HIDES = re.compile(r"<(?=[A-Za-z!/?])|%(?=%)|`")  # opens HTML, a comment, or code that is not closed
_HARMLESS = {"<": "&lt;", "%": "%\\", "`": "&#96;"}
_MARKUP = re.compile(r"([\\`*\[\]<&~]|(?<![^\W_])_|_(?![^\W_])|(?<=%)%|#$)")
_PLAIN_SCALAR = re.compile(r"[^\W_][\w ./-]*(?<! )")


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def phrase(text: str) -> str:
    """For the middle of a line. Links and emphasis work; nothing can hide what follows or declare a field."""
    pieces = _CODE.split(_FIELD_MARK.sub(r"\1`::`", one_line(text)))
    pieces[::2] = [_HIDES.sub(lambda mark: _HARMLESS[mark[0]], piece) for piece in pieces[::2]]
    return "".join(pieces)


def paragraphs(text: str) -> list[str]:
    """Lines that can open no heading, list, table, rule or code block."""
    lines = [phrase(line) for line in text.strip().splitlines()]
    return [_NUMBERED.sub(r"\1\\\2", _OPENS_BLOCK.sub(r"\1\\\2", line)) for line in lines]


def literal(text: str) -> str:
    """For a heading or a link's label: every character shows as it is."""
    return _MARKUP.sub(r"\\\1", one_line(text))


def required(name: str, text: str) -> str:
    if not one_line(text):
        raise InvalidInput(f"{name} is empty. Give the words to write.")
    return text


def yaml_value(value: Any, depth: int = 0) -> str:
    """On one line, and quoted unless every YAML reader would give back what was meant."""
    _check_depth(depth)
    if isinstance(value, list | tuple):
        return f"[{', '.join(yaml_value(each, depth + 1) for each in value)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{yaml_value(key)}: {yaml_value(each, depth + 1)}" for key, each in value.items()) + "}"
    if not isinstance(value, str):
        return json.dumps(value)
    if (len(value) == len("YYYY-MM-DD") and is_date(value)) or (
        _PLAIN_SCALAR.fullmatch(value) and _reads_as_text(value)
    ):
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=1 << 30).rstrip("\n")


def toml_value(value: Any, depth: int = 0) -> str:
    _check_depth(depth)
    if value is None:
        raise InvalidInput("value: this page's frontmatter is TOML, which has no null. Remove the key instead.")
    if isinstance(value, list | tuple):
        return f"[{', '.join(toml_value(each, depth + 1) for each in value)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml_key(key)} = {toml_value(each, depth + 1)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else toml_value(key)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise LimitExceeded(f"value: it is nested more than {MAX_DEPTH} deep. Flatten it.")


def frontmatter(fields: dict[str, Any]) -> list[str]:
    """The lines of a new page's header. Keys with no value are left out."""
    stated = {key: value for key, value in fields.items() if value not in (None, "", [])}
    return ["---", *(f"{yaml_value(key)}: {yaml_value(value)}" for key, value in stated.items()), "---"]


def _reads_as_text(value: str) -> bool:
    tag: str = yaml.resolver.Resolver().resolve(yaml.ScalarNode, value, (True, False))
    return tag.endswith(":str")
