"""The pages that a question may name: in full, in part, by number, or misspelt."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractors.dates import MONTHS
from extractors.model import Role
from extractors.names import name_words
from graphsvc.index.graph import Graph
from graphsvc.index.naming import NameKind
from graphsvc.index.tails import TAIL_WORDS
from graphsvc.retrieval.planning.english import MARKS
from graphsvc.retrieval.planning.lexicon import Lexicon
from graphsvc.retrieval.planning.words import Word

MAX_CANDIDATES = 20
_MAX_NAME_WORDS = 40
_MAX_SHARING = 60  # part of a name that more pages than this share tells none of them apart
_WHOLE = (NameKind.PATH, NameKind.FILE, NameKind.TITLE, NameKind.ALIAS, NameKind.PERMALINK)
_COLUMNS = "slug, nodes.id, title, type, date"
_REAL = f"role != '{Role.TEMPLATE}'"
_NUMBERED = re.compile(r"([a-z]*)0*(\d{1,9})")
_MARK_WORDS = {phrase[0] for phrase in MARKS if len(phrase) == 1}


class Named(NamedTuple):
    slug: str
    id: int
    title: str
    type: str
    date: str | None


class Mention(NamedTuple):
    """`words[start:end]` may name any of `pages`. A sure one is taken as a name and as nothing else."""

    start: int
    end: int
    pages: tuple[Named, ...]
    cost: float
    sure: bool = False
    steps: tuple[str, ...] = ()  # that lead from these pages to the one that is meant
    several: bool = False  # all of the pages are meant
    name: str = ""  # the name that a pronoun here stands for


class Finder:
    def __init__(self, graph: Graph, question: str, words: list[Word], lexicon: Lexicon) -> None:
        self._db = graph.db
        self._question = question
        self._words = words
        self._texts = [word.text for word in words]
        self._lexicon = lexicon
        self._common = [
            word.function or word.stem in lexicon.stems or word.text in _MARK_WORDS or word.text in MONTHS
            for word in words
        ]

    def find(self) -> list[Mention]:
        """Marks the words of the sure ones as named."""
        whole = [*self._whole_names(), *self._record_numbers()]
        mentions = _outermost([*whole, *self._partial_names(whole)])
        mentions = _outermost([*mentions, *self._near_spellings(mentions)])
        if any(each.sure and self._words[each.start].capital for each in mentions):
            # Whoever gives one name its capitals gives them all, so a page called "story" is not meant by the word.
            mentions = [
                each
                if each.sure or self._cased(each.start) or not each.pages[0].title[:1].islower()
                else each._replace(cost=each.cost + 0.5)
                for each in mentions
            ]
        for mention in mentions:
            if mention.sure:
                for word in self._words[mention.start : mention.end]:
                    word.named = True
                # The stop that ends "Tolvex Inc." ends no sentence.
                for word in self._words[mention.end : mention.end + 1]:
                    if word.written.islower() and word.gap[:1] == mention.pages[0].title[-1:]:
                        word.gap = " "
        return mentions

    def _whole_names(self) -> Iterator[Mention]:
        for start in range(len(self._texts)):
            name = ""
            for end in range(start + 1, min(len(self._texts), start + _MAX_NAME_WORDS) + 1):
                name = f"{name} {self._texts[end - 1]}".lstrip()
                following = self._db.execute("SELECT min(words) FROM names WHERE words >= ?", (name,)).get or ""
                if following == name:
                    yield from self._named(name, start, end)
                elif not following.startswith(name + " "):
                    break

    def _named(self, name: str, start: int, end: int) -> Iterator[Mention]:
        words = self._words[start:end]
        written = any(word.capital for word in words) or self._quoted(start)
        common = all(self._common[start:end])
        if all(word.function for word in words) and not written:
            return
        rows = list(
            self._db.execute(
                f"SELECT kind, {_COLUMNS} FROM names CROSS JOIN nodes ON id = node WHERE words = ? AND {_REAL}"
                f" AND kind NOT IN ({NameKind.NUMBER}, {NameKind.LISTED}) ORDER BY slug LIMIT {_MAX_SHARING}",
                (name,),
            )
        )
        # "buy Tolvex" may be a verb and a company, as well as the title of a decision.
        edged = any(
            self._common[at] and not self._cased(at) and not self._words[at].function for at in (start, end - 1)
        )
        opening = self._words[start].function and not self._words[start].capital and self._texts[start] != "the"
        sure = (
            (written or (sum(not word.function for word in words) > 1 and not common))
            and not edged
            and not (opening and start > 0)
        )
        sure = sure or (start == 0 and not common and self._cased(0))
        cost = 0 if sure else 0.1 if not common else 0.3 if len(words) > 1 else 0.6
        pages = dict.fromkeys(Named._make(row[1:]) for row in rows if row[0] in _WHOLE)
        types = {page.type for page in pages}
        shortened = dict.fromkeys(Named._make(row[1:]) for row in rows if row[4] not in types)
        if pages:
            yield Mention(start, end, self._as_written(tuple(pages), start, end), cost, sure)
        if shortened and not self._runs_on(start, end):
            yield Mention(start, end, tuple(shortened), cost + 0.1, sure)

    def _as_written(self, pages: tuple[Named, ...], start: int, end: int) -> tuple[Named, ...]:
        """Of several pages of one type, those whose title is spelt just so, else those whose title it is."""
        if len(pages) == 1:
            return pages
        name = " ".join(self._texts[start:end])
        ranks = {
            page: (len(page.title) * (page.title in self._question), name_words(page.title) == name) for page in pages
        }
        best = {page.type: ranks[page] for page in sorted(pages, key=ranks.__getitem__)}
        return tuple(page for page in pages if ranks[page] == best[page.type])

    def _record_numbers(self) -> Iterator[Mention]:
        for position, word in enumerate(self._words):
            if not (match := _NUMBERED.fullmatch(word.text)):
                continue
            series, number, start = match[1], match[2], position
            before = self._words[position - 1] if position and not series else None
            if before and before.text.isalpha() and (not before.function or word.gap == "-") and len(word.gap) < 3:
                series, start = before.text, position - 1
            pages = self._numbered(f"{series}#{number}") if series else ()
            kinds = self._lexicon.namings.get((self._words[start].stem,), ()) if start < position else ()
            if not pages and (kinds or "#" in word.gap):
                types = {kind.type for kind in kinds}
                pages = tuple(page for page in self._numbered(f"#{number}") if page.type in types or not kinds)
                start = start if kinds else position
            if pages:
                yield Mention(start, position + 1, pages, 0, True)

    def _numbered(self, key: str) -> tuple[Named, ...]:
        rows = self._db.execute(
            f"SELECT {_COLUMNS} FROM names CROSS JOIN nodes ON id = node"
            f" WHERE key = ? AND kind = {NameKind.NUMBER} ORDER BY slug LIMIT {_MAX_SHARING}",
            (key,),
        )
        return tuple(map(Named._make, rows))

    def _partial_names(self, whole: list[Mention]) -> Iterator[Mention]:
        for start, word in enumerate(self._words):
            if word.function or (self._common[start] and not word.capital and start + 1 == len(self._words)):
                continue
            end = self._longest_run(start)
            if end == start or any(
                each.sure and each.start <= start and end <= each.end and each.end - each.start > 1 for each in whole
            ):
                continue
            if all(self._common[start:end]) and not word.capital and end - start == 1 and not self._dated(start):
                continue
            if all(text.isdigit() or text in MONTHS for text in self._texts[start:end]) and not word.capital:
                continue
            if pages := self._containing(" ".join(self._texts[start:end])):
                yield from self._widened(start, end, pages, whole)

    def _longest_run(self, start: int) -> int:
        """Where the longest run of words from `start` that is also in some name ends."""
        end = start
        for position in range(start, min(len(self._texts), start + TAIL_WORDS)):
            run = " ".join(self._texts[start : position + 1])
            if not self._db.execute("SELECT 1 FROM tails WHERE words >= ?1 AND words < ?1 || '!' LIMIT 1", (run,)).get:
                break
            if not self._words[position].function:
                end = position + 1
        return end

    def _containing(self, run: str) -> list[Named]:
        rows = list(
            self._db.execute(
                f"SELECT DISTINCT {_COLUMNS} FROM tails CROSS JOIN nodes ON id = node"
                f" WHERE words >= ?1 AND words < ?1 || '!' AND {_REAL} LIMIT {_MAX_SHARING + 1}",
                (run,),
            )
        )
        return sorted(map(Named._make, rows)) if len(rows) <= _MAX_SHARING else []

    def _widened(self, start: int, end: int, pages: list[Named], whole: list[Mention]) -> Iterator[Mention]:
        """The run, and the run with the words around it that some of its pages' titles or dates hold too."""
        held = {page: _words_of(page) for page in pages}
        spans = [(start, end, pages)]
        for step in (1, -1):
            position = end if step > 0 else start - 1
            while 0 <= position < len(self._words):
                word = self._words[position]
                if not word.function:
                    text = word.text.lstrip("0").removesuffix("th") if word.text[0].isdigit() else word.text
                    if not (pages := [page for page in spans[-1][2] if text in held[page]]):
                        break
                    start, end = min(start, position), max(end, position + 1)
                    spans.append((start, end, pages))
                elif word.text not in ("the", "of", "in", "on", "s", "from", "for", "with", "and"):
                    break
                position += step
        for start, end, pages in dict.fromkeys(
            (start, end, tuple(pages)) for start, end, pages in (spans[0], spans[-1])
        ):
            known = {page.type for each in whole if (each.start, each.end) == (start, end) for page in each.pages}
            if (others := tuple(page for page in pages if page.type not in known)) and not self._runs_on(start, end):
                words = [word for word in self._words[start:end] if not word.function]
                written = all(word.capital or word.text[0].isdigit() for word in words[1:]) and self._cased(start)
                sure = written and not known and (words[0].capital or len(words) > 1) and spans[0][:2] == (start, end)
                cost = (0.25 if written or len(words) > 1 else 0.45) + 0.3 * bool(known)
                described = len(words) > 1 and self._texts[start - 1] == "the"
                yield Mention(start, end, others, cost + 0.3 * (all(self._common[start:end]) and not described), sure)

    def _near_spellings(self, mentions: list[Mention]) -> Iterator[Mention]:
        """For each word that no name or phrase holds, the names that are a slip or two from the words around it."""
        explained = {at for each in mentions for at in range(each.start, each.end)}
        certain = any(each.sure and not each.cost and not self._runs_on(each.start, each.end) for each in mentions)
        odd = [
            at
            for at, word in enumerate(self._words)
            if not self._common[at] and len(word.text) > 2 and word.text.isalpha()
            if (at not in explained or self._runs_on(at, at + 1)) and (word.capital or not certain)
        ]
        if len(odd) > 4:
            odd = [at for at in odd if self._words[at].capital][:4]
        for position in odd:
            yield from self._respelled(position)

    def _respelled(self, position: int) -> Iterator[Mention]:
        from rapidfuzz.distance import OSA

        best: tuple[int, int, int, list[str]] | None = None
        for start in range(max(0, position - 2), position + 1):
            # The words before the slip are right, and so is its first letter if it has no word before it.
            known = " ".join([*self._texts[start:position], ""]) if start < position else self._texts[position][:2]
            if start < position and self._words[start].function:
                continue
            tails = [
                tail.split()
                for (tail,) in self._db.execute(
                    "SELECT DISTINCT words FROM tails WHERE words > ?1 AND words < ?1 || char(1114111) LIMIT 1500",
                    (known,),
                )
            ]
            word, offset = self._texts[position], position - start
            for tail in tails:
                if len(tail) <= offset or OSA.distance(word, tail[offset], score_cutoff=2) > 1 + (len(word) > 7):
                    continue
                end = position + 1
                while end < len(self._texts) and tail[end - start : end - start + 1] == [self._texts[end]]:
                    end += 1
                found = (start - end, OSA.distance(word, tail[offset]), start, tail[: end - start])
                if found[1] and (end - start > 1 or len(word) > 4) and (best is None or found < best):
                    best = found
        if best:
            start, end, name = best[2], best[2] - best[0], " ".join(best[3])
            whole = next(self._named(name, start, end), None)
            if (pages := whole.pages if whole else tuple(self._containing(name))) and not self._runs_on(start, end):
                sure = end - start > 1 or self._words[position].capital
                yield Mention(start, end, pages, (0.3 if sure else 0.55) + 0.15 * (whole is None), sure)

    def _runs_on(self, start: int, end: int) -> bool:
        """Whether the question's name goes on past these words, as in a first name with some other surname."""
        after, before = self._words[end : end + 1], self._words[max(0, start - 1) : start]
        return self._cased(start) and (
            any(word.capital and word.gap == " " and not self._common[end] for word in after)
            or any(word.capital and self._words[start].gap == " " and not self._common[start - 1] for word in before)
        )

    def _cased(self, position: int) -> bool:
        return not self._words[position].written.islower()

    def _quoted(self, position: int) -> bool:
        return self._words[position].gap.endswith(('"', "“", "[", "`", " '"))

    def _dated(self, position: int) -> bool:
        """Whether a date comes just before, as in "the June review"."""
        return position > 0 and (self._texts[position - 1] in MONTHS or self._texts[position - 1].isdigit())


def _words_of(page: Named) -> set[str]:
    words = set(name_words(f"{page.title} {page.date or ''}").split())
    if page.date and len(page.date) > 4:
        words.update(name for name, number in MONTHS.items() if number == int(page.date[5:7]))
    return {word.lstrip("0") for word in words}


def _outermost(mentions: list[Mention]) -> list[Mention]:
    """Without those that a longer and sure one overlaps."""
    kept: list[Mention] = []
    for mention in sorted(dict.fromkeys(mentions), key=lambda each: (each.start - each.end, each.cost, each.start)):
        overlapping = [
            each for each in kept if each.start < mention.end and mention.start < each.end and each[:2] != mention[:2]
        ]
        if not any(each.sure and each.start <= mention.start and mention.end <= each.end for each in overlapping):
            # A name inside a longer one that may be meant must not hide that one's words from the grammar.
            kept.append(mention._replace(sure=mention.sure and not any(each.sure for each in overlapping)))
    return kept
