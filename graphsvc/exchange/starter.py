"""The two files that a vault starts with: its settings, and a guide for whoever writes its pages."""

from collections.abc import Iterable
from importlib.resources import files

from extractors.schema import Schema
from graphsvc.editing.quoting import literal

_GUIDE = """\
# Schema

How pages are written in this vault, for people and agents. This file is yours: add your own conventions.
`graphsvc schema` shows the types and relations in force, and `graphsvc.toml` declares new ones.

## A page

A page's slug is its path without `.md`. Its type is the `type` key, else its folder's name. Above the timeline is a
summary that may be rewritten. Below it is dated evidence, which is only added to.

```markdown
---
type: person
company: "[[companies/harbour-labs]]"
---
# Ada Okafor

Ada leads the billing work and reports to [[people/tomas-reyes]].

## Relations

- advises [[companies/kiln]] (since 2025-03)
- not works_at [[companies/kiln]]

## Timeline

- **2026-03-14** | standup — Took over [[services/invoicing]].
```

Edges come from keys, from plain sentences, and from lines that name a relation. A line with `not` denies a wrong edge.
"""


def starter_settings() -> str:
    return files(__package__).joinpath("starter.toml").read_text("utf-8")


def schema_guide(schema: Schema) -> str:
    """Every name is written as code, so that the guide itself gives no edge."""
    types = [(_code([name]), literal(each.description), _code(each.names)) for name, each in schema.types.items()]
    relations = [
        (
            _code([name]),
            literal(each.description) + (", and can end" if each.can_end else ""),
            f"{_code(each.sources) or 'any'} → {_code(each.targets) or 'any'}",
            _code(each.keys),
            _code(each.inverse_keys),
        )
        for name, each in schema.relations.items()
    ]
    columns = ("Name", "Meaning", "Joins", "Keys on the first page", "Keys on the second page")
    tables = [
        "## Page types\n",
        _table(("Name", "Meaning", "Other spellings and folders"), types),
        "## Edge types\n",
        _table(columns, relations),
    ]
    return "\n".join([_GUIDE, *tables])


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{' '.join(name.replace('`', '').split())}`" for name in names)


def _table(columns: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [columns, ("---",) * len(columns), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)
