"""Two named pages in one question: two conditions, one relation with both, or a tie to be checked."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.readings import Join, Link, Option, Reading
from graphsvc.retrieval.planning.wording import Wording

_MAX_PARTS = 6
_JOIN = 0.1
_STATEMENT = 0.3
_UNSPOKEN = 0.6
_LISTING = {"and", "or", "but", "nor", "plus", "as"}
_WANTS_BOTH = {Mark.BOTH, Mark.TOGETHER, Mark.SAME, Mark.NOT, Mark.PAST, Mark.EVER}


def join_readings(wording: Wording, first: Reading, second: Reading) -> Iterator[Option]:
    """The ways to read two neighbouring phrases as one."""
    if any(side.parts and side.links for side in (first, second)) or len(first.parts + second.parts) >= _MAX_PARTS:
        return
    if {each.pages for each in first.mentions} & {each.pages for each in second.mentions}:
        return
    gap = wording.texts[first.right : second.left]
    if first.bare != second.bare:
        name, phrase = (first, second) if first.bare else (second, first)
        if not _LISTING.isdisjoint(gap) or "," in wording.words[first.right].gap:
            yield from _listed(wording, name, phrase, gap)
        if _LISTING.isdisjoint(gap) or Mark.SAME in wording.marks:
            yield from _checked(wording, name, phrase)
        if not gap or wording.text_before(name.left) in english.PREPOSITIONS - {"with"}:
            yield from _tied(wording, name, phrase)
    elif not first.bare and "or" in gap:
        yield _JOIN, Reading.joining(Join.ANY, first, second, first.types | second.types)
    elif not first.bare and (shared := first.types & second.types):
        yield _JOIN, Reading.joining(Join.ALL, first, second, shared)


def _listed(wording: Wording, name: Reading, phrase: Reading, gap: list[str]) -> Iterator[Option]:
    """The name stands in the place of the phrase's own: "attended A and B"."""
    leads = name.left < phrase.left
    model = phrase.parts[0 if leads else -1] if phrase.parts else phrase
    origin = model.mention
    if not origin or not model.links or (origin.start != model.left if leads else origin.end != model.right):
        return
    if wording.ends.reach(model.links[0].move, name.types):
        echo = replace(name, types=phrase.types, links=model.links)
        cost = 0.05 * len(model.links) + 0.2 * (origin.type not in name.types)
        yield cost, Reading.joining(_kind_of_list(wording, phrase, gap), echo, phrase, phrase.types)


def _kind_of_list(wording: Wording, phrase: Reading, gap: list[str]) -> Join:
    """Whether "A and B" wants what the two have in common, or what either has."""
    if "or" in gap or Mark.EITHER in wording.marks or ("and" not in gap and "or" in wording.texts):
        return Join.ANY
    if phrase.parts:
        return phrase.join
    if len(wording.moments) > 1:  # "at A in 2018 and at B in 2021"
        return Join.ALL
    if wording.marks & _WANTS_BOTH or not {"also", "with"}.isdisjoint(wording.texts) or wording.yes_or_no:
        return Join.ALL
    # Few people hold two posts at once, so "who works at A and B" asks for both lists, as "founders of A and B" does.
    link = phrase.links[0]
    either = not link.sense or link.sense.noun or wording.ends.relation(link.move.relation).can_end
    return Join.ANY if either else Join.ALL


def _checked(wording: Wording, name: Reading, phrase: Reading) -> Iterator[Option]:
    """The name is the answer that is put forward: "does Ila work at X?", "when did she join X?"."""
    asked = wording.yes_or_no or wording.asks in ("when", "how")
    # Beside a sure name, a word that is also some title makes no statement.
    stray = phrase.mentions[0].sure and not name.mentions[0].sure
    stated = wording.asker is None and not stray
    if name.types <= phrase.types and not phrase.parts and (asked or stated):
        yield 0 if asked else _STATEMENT, Reading.joining(Join.ALL, name, phrase, name.types)


def _tied(wording: Wording, name: Reading, phrase: Reading) -> Iterator[Option]:
    """The name is a second condition whose relation goes unsaid: "what did Ila decide at the offsite?"."""
    for move, types, rarity in wording.ends.unspoken(name.types, phrase.types):
        tied = replace(name, types=types, links=(Link(move, name.left, types, None),))
        yield _UNSPOKEN + rarity, Reading.joining(Join.ALL, tied, phrase, types)
