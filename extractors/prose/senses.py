"""Where loose wording means something else: "joined Tolvex as an advisor", "was at Tolvex for lunch"."""

import re
from collections.abc import Iterator

from extractors.prose.clauses import Clause, Parse, Tense
from extractors.prose.conditions import is_manner
from extractors.prose.lexicon import Change, Word
from extractors.prose.referents import Sentence
from extractors.prose.sites import End, Site
from extractors.prose.stance import marks_between

_MONEY = re.compile(r"[\d$€£]|illion|money|capital|funds")


def is_explained_away(sentence: Sentence, site: Site) -> bool:
    cue, clause = site.cue, site.own_clause
    if cue.kind == "noun" and cue.loose:
        return _is_other_noun(sentence.parse, site)
    return (
        clause is not None and (cue.loose or cue.change is not Change.NONE) and _is_other_verb(sentence, site, clause)
    )


def is_named(sentence: Sentence, end: End, words: tuple[str, ...]) -> bool:
    """Whether the end's name holds one of these words. What is not named there is taken for the page."""
    if not words:
        return False
    parse = (end.sentence or sentence).parse
    chunk = parse.chunks[max(0, end.at)]
    name = parse.text[chunk.start : chunk.end] if end.at >= 0 and chunk.ref else sentence.block.subject.title
    name = f" {name.lower()} "
    return any(f" {word} " in name for word in words)


def _is_other_noun(parse: Parse, site: Site) -> bool:
    is_owned = "s" in parse.tags[site.start : site.at] and parse.tags[site.start - 1] not in "HGh"
    if is_owned and "vague" in parse.chunks[site.at].word.marks:
        return True  # "beyond her role at Tolvex"
    end = site.tags.rfind("Q", site.at, max(0, site.others[0].at))
    words = [chunk.word for chunk in parse.chunks[site.start : max(site.at, end)]]
    return any("plain" in word.marks or word.text == "with" for word in words)  # "time with the team at Tolvex"


def _is_other_verb(sentence: Sentence, site: Site, clause: Clause) -> bool:
    parse, cue, first = sentence.parse, site.cue, site.others[0].at
    can_end = sentence.context.lexicon.schema.relations[cue.relation].can_end
    if parse.tags[site.at] == "b" and not cue.prepositions:
        return parse.tags[site.others[-1].at + 1] in "ws"  # "it was Ila who ..."
    for role in _capacities(parse, clause):
        relations = {each.relation for each in role.noun_cues}
        if cue.relation not in relations and ((relations and can_end) or "plain" in role.marks):
            return True
    if not cue.loose:
        return False
    if parse.tags[site.at] == "U" and cue.takes_object:  # "raised concerns from"
        return not _MONEY.search(parse.text, parse.chunks[site.at].end, parse.chunks[first].start)
    is_for_name = parse.tags[site.at + 1 : site.at + 3] in ("pE", "pC") and parse.chunks[site.at + 1].word.text == "for"
    if is_for_name and clause.antecedent and first < site.at:
        return True  # "Tolvex, which she led for Quarn" is a deal
    if cue.takes_object and cue.change is Change.NONE:
        is_deed = sentence.block.date is not None and clause.tense is Tense.PAST
        if is_deed or "N" in parse.tags[site.at : first]:
            return True  # "Led the audit at Tolvex" tells of one day's work
    return can_end and bool(cue.prepositions) and "visit" in marks_between(parse, clause.start, clause.end)


def _capacities(parse: Parse, clause: Clause) -> Iterator[Word]:
    """What a clause says that its subject acts as: "as an advisor", "in an advisory capacity"."""
    if (post := parse.tags.find("z", clause.verb, clause.end)) > 0:
        yield parse.chunks[parse.end_of(post + 1) - 1].word
    for at in range(0 if clause is parse.clauses[0] else clause.verb, clause.end):
        if parse.tags[at] == "N" and is_manner(parse, at, parse.start_of(at)):
            yield parse.chunks[at].word
