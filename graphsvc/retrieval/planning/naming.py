"""Finding the pages that a question may name: in full, by number, in part, or misspelt."""

import re
from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from extractors.dates import MONTHS
from extractors.names import fold, name_words
from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning.english import MARKS, TITLES, is_past, slips_of
from graphsvc.retrieval.planning.lexicon import Lexicon
from graphsvc.retrieval.planning.mentions import CERTAIN, LIKELY, POSSIBLE, Mention, Named
from graphsvc.retrieval.planning.names import Names
from graphsvc.retrieval.planning.people import People
from graphsvc.retrieval.planning.words import Word

_MAX_MISSPELT = 3
_MAX_CORRECTIONS = 6
_PART = 0.25
_PLAIN_PART = 0.45
_SLIP = 0.25
_NUMBERED = re.compile(r"([a-z]*)0*([0-9]{1,9})")
_ORDINAL = re.compile(r"0*([0-9]+)(?:st|nd|rd|th)?")
_MARK_WORDS = {phrase[0] for phrase in MARKS if len(phrase) == 1}
_INSIDE_NAMES = {"the", "of", "in", "on", "s", "from", "for", "with", "and"}


def find_mentions(graph: Graph, question: str, words: list[Word], lexicon: Lexicon) -> list[Mention]:
    """Marks the words of the sure ones as named."""
    finder = _Finder(Names(graph), question, words, lexicon)
    mentions = finder.mentions()
    misspelt = finder.misspelt(mentions)
    people = People(graph, words, finder.common).mentions([*mentions, *misspelt])
    if misspelt or people:
        mentions = _outermost([*mentions, *misspelt, *people], words)
    careful = any(each.sure and words[each.start].capital for each in mentions)
    for position, mention in enumerate(mentions):
        if mention.sure:
            for at in mention.span:
                words[at].named = True
            initial = len(words[mention.end - 1].text) == 1 and words[mention.end - 1].capital
            for word in words[mention.end : mention.end + 1]:
                if word.lower and word.gap[:1] == ("." if initial else mention.pages[0].title[-1:]):
                    word.gap = " "  # the stop of "Tolvex Inc." ends no sentence
        elif careful and _is_plain_word(words, mention):
            mentions[position] = replace(mention, cost=mention.cost + 0.5)
    return mentions


def _is_plain_word(words: list[Word], mention: Mention) -> bool:
    """Beside a name with capitals, a word without is seldom meant as a tag that is spelt so, or as part of a title."""
    definite = words[mention.start - 1].text == "the"
    relational = definite and [word.text for word in words[mention.end : mention.end + 1]] == ["of"]
    part = len(mention.span) == 1 and (relational or (mention.cost > LIKELY and not definite))
    verb = len(mention.span) == 1 and is_past(words[mention.start].text)
    grammar = all(
        word.lower and (word.function or word.text in _MARK_WORDS) for word in words[mention.start : mention.end]
    )
    return words[mention.start].lower and (part or grammar or verb or mention.pages[0].title[:1].islower())


class _Finder:
    def __init__(self, names: Names, question: str, words: list[Word], lexicon: Lexicon) -> None:
        self._names = names
        self._question = question
        self._words = words
        self._texts = [word.text for word in words]
        self._lexicon = lexicon
        self._spans: list[range] = []  # of whole names
        # The words that have another job in a question.
        self.common = [
            word.function or word.stem in lexicon.stems or word.text in _MARK_WORDS or word.text in MONTHS
            for word in words
        ]

    def mentions(self) -> list[Mention]:
        self._spans, run_ends = self._names.runs_in(self._texts, [not word.function for word in self._words])
        whole = [
            *(each for span in self._spans for each in self._named(span.start, span.stop)),
            *self._record_numbers(),
        ]
        return _outermost([*whole, *self._partial_names(whole, run_ends)], self._words)

    def misspelt(self, mentions: list[Mention]) -> list[Mention]:
        """What is named once each word that no name or phrase holds is put right by one slip."""
        corrections = {at: found for at in self._odd_words(mentions) if (found := self._corrections(at))}
        if not corrections:
            return []
        spellings = [dict(zip(corrections, each, strict=True)) for each in product(*corrections.values())]
        known = set(self._names.runs_among({pair for each in spellings for pair in self._pairs(each)}))
        for at, text in max(spellings, key=lambda each: sum(pair in known for pair in self._pairs(each))).items():
            self._texts[at] = text
        return [
            replace(each, cost=each.cost + _SLIP + (0 if each.sure else _SLIP))
            for each in self.mentions()
            if any(at in each.span for at in corrections)
        ]

    def _odd_words(self, mentions: list[Mention]) -> list[int]:
        explained = {at for each in mentions if not self._runs_on(each.start, each.end) for at in each.span}
        certain = any(each.sure and each.start in explained for each in mentions)
        odd = [
            at
            for at, word in enumerate(self._words)
            if not self.common[at] and at not in explained and word.text.isalpha() and 3 < len(word.text) < 25
        ]
        if certain or len(odd) > _MAX_MISSPELT:
            odd = [at for at in odd if not self._words[at].lower]
        # A word beside a part of a name may be the rest of it, though it is also in some other name.
        doubtful = {at for each in mentions if not each.sure and each.cost > CERTAIN for at in each.span}
        return [
            at for at in odd if len(self._texts[at]) > 4 or doubtful & {at - 1, at + 1} or self._runs_on(at, at + 1)
        ][:_MAX_MISSPELT]

    def _corrections(self, at: int) -> list[str]:
        """Those that keep the first letter come first. The word itself is among them if a name holds it."""
        found = self._names.runs_among(slips_of(self._texts[at]))
        beside = " ".join(self._texts[max(0, at - 1) : at]), " ".join(self._texts[at + 1 : at + 2])
        paired = self._names.runs_among(run for each in found for run in (f"{beside[0]} {each}", f"{each} {beside[1]}"))
        fitting = {word for run in paired for word in run.split()}
        order = sorted(
            found, key=lambda each: (each not in fitting, each != self._texts[at], each[0] != self._texts[at][0])
        )
        return order[:_MAX_CORRECTIONS]

    def _pairs(self, spelling: dict[int, str]) -> list[str]:
        """Each pair of neighbouring words that holds one of those respelt."""
        texts = [spelling.get(at, text) for at, text in enumerate(self._texts)]
        starts = {start for at in spelling for start in (at - 1, at) if 0 <= start < len(texts) - 1}
        return [f"{texts[start]} {texts[start + 1]}" for start in starts]

    def _named(self, start: int, end: int) -> Iterator[Mention]:
        name = " ".join(self._texts[start:end])
        sure, common = self._surely_a_name(start, end), all(self.common[start:end])
        if not sure and all(word.function for word in self._words[start:end]):
            return
        cost = 0 if sure else CERTAIN if not common else LIKELY if end - start > 1 else POSSIBLE
        whole, shortened = self._names.called(name)
        if dates := [page for page in whole if page.type in self._lexicon.date_types]:
            yield Mention(start, end, tuple(dates), 0, True)  # where years are pages, a year is a name
            whole = [page for page in whole if page not in dates]
        if self._runs_on(start, end):
            whole, shortened = [page for page in whole if name_words(page.title) == name], []
        if whole:
            yield Mention(start, end, self._as_written(whole, name), cost, sure)
        if shortened:
            yield Mention(start, end, tuple(shortened), cost + CERTAIN, sure)

    def _surely_a_name(self, start: int, end: int) -> bool:
        words, first = self._words[start:end], self._words[start]
        common = all(self.common[start:end])
        if all(map(_is_date_word, self._texts[start:end])):
            return first.quoted  # a daily note must not hide the date that it is named for
        if first.quoted or (start == 0 and not common and not first.lower):
            return True
        # "buy Tolvex" may be a verb and a company, as well as the title of a decision.
        if any(self.common[at] and self._words[at].lower and not self._words[at].function for at in (start, end - 1)):
            return False
        if start and first.function and not first.capital and first.text != "the":
            return False
        return any(word.capital for word in words) or (not common and sum(not word.function for word in words) > 1)

    def _as_written(self, pages: list[Named], name: str) -> tuple[Named, ...]:
        """Of several pages of one type, those whose title is spelt just so, else those whose title it is."""
        ranks = {
            page: (len(page.title) * (page.title in self._question), name_words(page.title) == name) for page in pages
        }
        best = {page.type: ranks[page] for page in sorted(pages, key=ranks.__getitem__)}
        return tuple(page for page in pages if ranks[page] == best[page.type])

    def _record_numbers(self) -> Iterator[Mention]:
        """`ADR-7`, `adr7`, `decision 7` and `#7`."""
        for at, word in enumerate(self._words):
            if not (word.text[-1].isdigit() and (match := _NUMBERED.fullmatch(word.text))):
                continue
            series, number, start = match[1], match[2], at
            if at and not series and len(word.gap) < 3 and (word.gap == "-" or not self._words[at - 1].function):
                series, start = self._texts[at - 1], at - 1
            types = {naming.type for naming in self._lexicon.namings.get((self._words[start].stem,), ())}
            if series and (pages := self._names.numbered(f"{series}#{number}")):
                yield Mention(start, at + 1, tuple(pages), 0, True)
            elif types or "#" in word.gap:
                pages = [page for page in self._names.numbered(f"#{number}") if page.type in types or not types]
                if pages:
                    yield Mention(start if types else at, at + 1, tuple(pages), 0, True)

    def _partial_names(self, whole: list[Mention], run_ends: list[int]) -> Iterator[Mention]:
        for start, (word, end) in enumerate(zip(self._words, run_ends, strict=True)):
            if end == start:
                continue
            while self._words[end - 1].function:
                end -= 1
            texts = self._texts[start:end]
            dated = start > 0 and _is_date_word(self._texts[start - 1])  # "the June review"
            plain = word.lower or (word.written[:2].isupper() and (word.stem,) in self._lexicon.namings)  # "the RFC"
            if all(map(_is_date_word, texts)) or (len(texts) == 1 and self.common[start] and plain and not dated):
                continue
            if not any(each.sure and len(each.span) > 1 and each.start <= start and end <= each.end for each in whole):
                pages = self._names.containing(" ".join(texts))
                run = Mention(start, end, tuple(pages), 0)
                for found in dict.fromkeys([run, self._widened(run)] if pages else []):
                    yield from self._priced(found, whole, exact=found == run)

    def _widened(self, run: Mention) -> Mention:
        """The run with the words around it that some of its pages' titles or dates hold too, in any order."""
        for positions in (range(run.end, len(self._texts)), range(run.start - 1, -1, -1)):
            for at in positions:
                if self._texts[at] in _INSIDE_NAMES:
                    continue
                text = number[1] if (number := _ORDINAL.fullmatch(self._texts[at])) else self._texts[at]
                pages = () if self._words[at].function else tuple(page for page in run.pages if _holds(page, text))
                if not pages:
                    break
                run = Mention(min(run.start, at), max(run.end, at + 1), pages, 0)
        return run

    def _priced(self, part: Mention, whole: list[Mention], *, exact: bool) -> Iterator[Mention]:
        taken = {page.type for each in whole if each.span == part.span for page in each.pages}
        pages = tuple(page for page in part.pages if page.type not in taken)
        if not pages or self._runs_on(part.start, part.end):
            return
        words = [word for word in self._words[part.start : part.end] if not word.function]
        written = not any(word.lower for word in words)
        described = len(words) > 1 and self._texts[part.start - 1] == "the"
        common = all(self.common[part.start : part.end]) and not described
        cost = (_PART if written or len(words) > 1 else _PLAIN_PART) + LIKELY * (bool(taken) + common)
        sure = exact and written and not taken and (words[0].capital or len(words) > 1)
        yield Mention(part.start, part.end, pages, cost, sure)

    def _runs_on(self, start: int, end: int) -> bool:
        """Whether the question's name goes on past these words, as in a first name with some other surname."""
        words = self._words
        if words[start].lower:
            return False
        # In "is Ila Oren's manager?" the next word is another name.
        others = {at for span in self._spans if span.stop == start or span.start == end for at in span}
        beside = [
            (at, gap) for at, gap in ((start - 1, start), (end, end)) if 0 <= at < len(words) and at not in others
        ]
        return any(
            words[at].capital and words[gap].gap == " " and not (self.common[at] or self._texts[at] in TITLES)
            for at, gap in beside
        )


def _is_date_word(text: str) -> bool:
    return text.isdigit() or text in MONTHS


def _holds(page: Named, word: str) -> bool:
    if word in MONTHS and page.date and page.date[5:7] == f"{MONTHS[word]:02}":
        return True
    text = f"{page.title} {page.date or ''}"
    return word in fold(text) and any(each.lstrip("0") == word for each in name_words(text).split())


def _outermost(mentions: list[Mention], words: list[Word]) -> list[Mention]:
    """Without those inside a sure one. Of sure ones that overlap, only the longest stays sure."""
    kept: list[Mention] = []
    by_size = sorted(mentions, key=lambda each: (-len(each.span), each.cost, words[each.start].lower, each.start))
    for mention in dict.fromkeys(by_size):
        start, end = mention.start, mention.end
        rivals = [each for each in kept if each.sure and each.overlaps(start, end) and each.span != mention.span]
        if not any(each.holds(start, end) for each in rivals):
            kept.append(replace(mention, sure=False) if rivals else mention)
    return kept
