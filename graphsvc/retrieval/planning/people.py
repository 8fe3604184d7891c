"""People as they are spoken of: with a title, by an initial, or by a short form of their first name."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from extractors.names import name_words
from graphsvc.index.fulltext import read_passages
from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.ends import ends_of
from graphsvc.retrieval.planning.mentions import CERTAIN, LIKELY, Mention, Named
from graphsvc.retrieval.planning.names import Names
from graphsvc.retrieval.planning.words import Word

_MIN_LETTERS = 3
_MAX_TRIED = 4
_PET_ENDING = re.compile(r"(?<=\w{3})(?:ie|y)$")


class People:
    def __init__(self, graph: Graph, words: list[Word], common: list[bool]) -> None:
        self._graph = graph
        self._names = Names(graph)
        self._persons = ends_of(graph).persons
        self._words = words
        self._common = common

    def mentions(self, known: list[Mention]) -> list[Mention]:
        """Those that add to the names found as they are written."""
        explained = {at for each in known for at in each.span}
        unknown = [at for at, common in enumerate(self._common) if not common and at not in explained]
        unknown.sort(key=lambda at: self._words[at].lower)
        found = [
            *self._by_initial(known),
            *(each for at in unknown[:_MAX_TRIED] for each in self._shortened(at, known)),
        ]
        titles = [at for at, word in enumerate(self._words) if word.text in english.TITLES]
        return [*found, *(titled for at in titles for titled in self._titled(at, known + found))]

    def _titled(self, at: int, known: list[Mention]) -> Iterator[Mention]:
        if not self._joined(at + 1):
            return
        if any(each.start <= at < each.end - 1 for each in known):
            return  # the page's name has the title too
        if self._words[at].lower and not self._words[at + 1].lower:
            return  # "did she miss Ila?"
        named = [each for each in known if each.start == at + 1 and self._people(each.pages)]
        if named:
            name = max(named, key=lambda each: each.end)
            yield replace(name, start=at, pages=self._people(name.pages), cost=min(name.cost, CERTAIN), sure=True)
        elif not (self._common[at + 1] or self._goes_on(at + 2)) and (pages := self._bearing(at + 1)):
            yield Mention(at, at + 2, pages, CERTAIN, True)

    def _by_initial(self, known: list[Mention]) -> Iterator[Mention]:
        """For "I. Marrek" and "Ila M."."""
        for at, word in enumerate(self._words):
            if len(word.text) > 1 or not word.written.isupper() or any(at in each.span for each in known):
                continue
            dotted = at + 1 < len(self._words) and self._words[at + 1].gap == ". "
            if dotted and (pages := tuple(each for each in self._bearing(at + 1) if _parts(each)[0][0] == word.text)):
                yield Mention(at, at + 2, pages, CERTAIN, True)
                continue
            named = self._bearing(at - 1) if at and word.capital and not self._common[at - 1] else ()
            if pages := tuple(each for each in named if _parts(each)[-1][0] == word.text):
                yield Mention(at - 1, at + 1, pages, CERTAIN, True)

    def _shortened(self, at: int, known: list[Mention]) -> Iterator[Mention]:
        word = self._words[at]
        if word.text in english.TITLES or not (starts := _starts_of_full_names(word.text)):
            return
        surnamed = self._bearing(at + 1) if self._joined(at + 1) and not self._common[at + 1] else ()
        if pages := tuple(each for each in surnamed if _parts(each)[0].startswith(starts)):
            yield Mention(at, at + 2, pages, CERTAIN, True)
            return
        before = self._words[at - 1]
        part = at > 0 and (before.text in english.ARTICLES or (self._goes_on(at) and before.capital))
        if self._goes_on(at + 1) or (part and before.text not in english.TITLES) or (known and not word.capital):
            return
        pages = self._people(tuple(dict.fromkeys(page for each in starts for page in self._names.beginning(each))))
        pages = tuple(page for page in pages if _parts(page)[0].startswith(starts))
        # With no capital to show that it is a name, the person's own page has to use it.
        pages = tuple(page for page in pages if self._uses(page, word.text)) or (pages if word.capital else ())
        if pages:
            yield Mention(at, at + 1, pages, LIKELY, not word.lower, guessed=True)

    def _bearing(self, at: int) -> tuple[Named, ...]:
        return self._people(tuple(self._names.containing(self._words[at].text)))

    def _people(self, pages: tuple[Named, ...]) -> tuple[Named, ...]:
        return tuple(page for page in pages if page.type in self._persons)

    def _joined(self, at: int) -> bool:
        return at < len(self._words) and self._words[at].gap in (" ", ". ")

    def _goes_on(self, at: int) -> bool:
        return at < len(self._words) and self._words[at].gap == " " and self._words[at].capital

    def _uses(self, page: Named, name: str) -> bool:
        written = re.compile(rf"\b{re.escape(name.title())}\b")
        return any(written.search(passage.text) for passage in read_passages(self._graph.db, page.id))


def _parts(page: Named) -> list[str]:
    return [word for word in name_words(page.title).split() if word not in english.TITLES] or [page.slug]


def _starts_of_full_names(short: str) -> tuple[str, ...]:
    """How the names that this may be short for begin: "Timmy" gives "tim"."""
    forms = {short, re.sub(r"(.)\1$", r"\1", plain := _PET_ENDING.sub("", short)), plain}
    listed = [name for name, nicknames in english.NICKNAMES.items() if not forms.isdisjoint(nicknames)]
    return (*listed, *sorted(form for form in forms if len(form) >= _MIN_LETTERS and form.isalpha()))
