"""Seeded vaults of any size: `python -m scripts.benchmark.vaults FOLDER PAGES`."""

import re
import tomllib
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

import cyclopts
import msgspec

from scripts.benchmark.language import coin, sentences, words

PAGE_BYTES = 3000
_Item = TypeVar("_Item")
_LINKS = 10
_BYTES_A_SENTENCE = 76
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_MENTIONS = ("There is more on this in {}.", "The same came up with {}.", "Compare {}.", "We heard this from {} too.")
_ENDINGS = {"company": ("", "", " Labs", " Systems", " Capital"), "team": (" Crew",), "service": (" API", " Engine")}


class _Kind(msgspec.Struct):
    folder: str
    share: int
    fields: dict[str, str]
    says: list[list[str]]


_KINDS = msgspec.convert(tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8")), dict[str, _Kind])


class Entity(NamedTuple):
    kind: str
    slug: str
    title: str


class World:
    """The pages that a vault will have. The first of each kind are its hubs."""

    def __init__(self, pages: int, seed: int = 0) -> None:
        self.seed = seed
        random = Random(seed)
        self._first_names = [coin(random, 2) for _ in range(2000)]
        cycle = [name for name, kind in _KINDS.items() for _ in range(kind.share)]
        self.entities: list[Entity] = []
        taken: set[str] = set()
        while len(self.entities) < pages:
            kind = cycle[len(self.entities) % len(cycle)]
            title = self._title(kind, random)
            if title not in taken:
                taken.add(title)
                self.entities.append(Entity(kind, f"{_KINDS[kind].folder}/{title.lower().replace(' ', '-')}", title))
        self._by_kind = {kind: [each for each in self.entities if each.kind == kind] for kind in _KINDS}

    def _title(self, kind: str, random: Random) -> str:
        if kind == "person":
            return f"{_favouring_first(self._first_names, random)} {coin(random, 2)}".title()
        if kind in _ENDINGS:
            return coin(random, random.choice((2, 3))).title() + random.choice(_ENDINGS[kind])
        topic = " ".join(words(random, 3)).capitalize()
        return f"{_date(random)} {topic}" if kind == "meeting" else topic

    def text(self, entity: Entity, page_bytes: int = PAGE_BYTES) -> str:
        """About that many bytes. With 0, only the fields and the sentences that state relations."""
        random = Random(f"{self.seed} {entity.slug}")
        kind = _KINDS[entity.kind]

        def fill(template: str) -> str:
            return _PLACEHOLDER.sub(lambda match: self._value(match[1], entity, random), template)

        fields = "".join(f'{key}: "{fill(value)}"\n' for key, value in kind.fields.items())
        head = f"---\ntype: {entity.kind}\ntitle: {entity.title}\ndate: {_date(random)}\n{fields}---\n\n"
        head += " ".join(fill(random.choice(choices)) for choices in kind.says)
        if not page_bytes:
            return head + "\n"
        body = [random.choice(_MENTIONS).format(self._link(None, random)) for _ in range(_LINKS - head.count("[["))]
        room = page_bytes * random.uniform(0.5, 1.5) - len(head) - sum(map(len, body))
        body += sentences(random, max(int(room / _BYTES_A_SENTENCE), 1))
        random.shuffle(body)
        blocks = [f"{head} {body.pop()}"]
        for start in range(0, len(body), 5):
            if start % 15 == 5:
                blocks.append("## " + " ".join(words(random, 2)).capitalize())
            blocks.append(" ".join(body[start : start + 5]))
        return "\n\n".join(blocks) + "\n"

    def _value(self, placeholder: str, entity: Entity, random: Random) -> str:
        if placeholder == "name":
            return entity.title
        return str(random.randint(2012, 2025)) if placeholder == "year" else self._link(placeholder, random)

    def _link(self, kind: str | None, random: Random) -> str:
        target = _favouring_first(self._by_kind.get(kind or "") or self.entities, random)
        return f"[[{target.title}]]" if random.random() < 0.5 else f"[[{target.slug}|{target.title}]]"


def _favouring_first(items: list[_Item], random: Random) -> _Item:
    return items[int(len(items) * random.random() ** 2.5)]


def _date(random: Random) -> str:
    return f"{random.randint(2020, 2026)}-{random.randint(1, 12):02}-{random.randint(1, 28):02}"


def write_vault(folder: Path, pages: int, *, seed: int = 0, page_bytes: int = PAGE_BYTES) -> World:
    """Write a vault of invented pages.

    Parameters
    ----------
    page_bytes
        The mean size of a page. 0 gives short pages that only state their relations.
    """
    world = World(pages, seed)
    for kind in _KINDS.values():
        (folder / kind.folder).mkdir(parents=True, exist_ok=True)
    for entity in world.entities:
        (folder / f"{entity.slug}.md").write_text(world.text(entity, page_bytes), "utf-8")
    return world


if __name__ == "__main__":
    cyclopts.App(default_command=write_vault, result_action="return_none")()
