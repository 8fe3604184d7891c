"""What a rule's `when` can ask of a cue and of the place where it stands."""

import re
from functools import cache

from extractors.dates import read_tenure
from extractors.prose.clauses import PAGE, Clause, Kind, Parse, Tense
from extractors.prose.inflect import english, entries
from extractors.prose.lexicon import Change, Cue
from extractors.prose.sites import Site
from extractors.prose.tags import NAMES, NOUN_PHRASE
from extractors.schema import Schema

_ACTIVE = frozenset(("active", "not passive"))
_SUBJECTLESS = _ACTIVE | {"subjectless"}
_PASSIVE = frozenset(("passive",))
_PLACES = frozenset(("at", "in", "on"))
_MANNERS = (" capacity", " role", " side")
_NAME_AND_TIME = re.compile(r"pd?E[,<]?T")


def of_cue(cue: Cue, schema: Schema) -> frozenset[str]:
    relation = schema.relations[cue.relation]
    return _holding(
        {
            "prepositional": bool(cue.prepositions),
            "transitive": not cue.prepositions,
            "takes object": cue.takes_object,
            "takes no object": not cue.takes_object,
            "elliptical": cue.elliptical,
            "firm": not cue.loose,
            "owned": cue.kind == "role" or "of" in cue.prepositions,  # "the CTO of Tolvex" is "Tolvex's CTO"
            "joint": relation.jointly and not cue.inverse and cue.change is Change.NONE,
            "mutual": "between" in cue.prepositions,
            "any holder": not (relation.sources or relation.targets or cue.inverse),
        }
    )


def of_place(parse: Parse, at: int, start: int, clause: Clause | None) -> frozenset[str]:
    """`start` is that of the noun phrase which the cue at `at` heads."""
    if clause and clause.verb == at:
        is_subjectless = clause.start == clause.group and clause.subject == [PAGE]
        voice = _PASSIVE if clause.passive else _SUBJECTLESS if is_subjectless else _ACTIVE
        return voice | {"in charge"} if clause.tense is Tense.PRESENT and _takes_function(parse, at) else voice
    chunks, tags = parse.chunks, parse.tags
    if tags[at] in "ops":
        return _holding({"spanned": is_spanned(parse, at), "not object": _joins_names(parse, at)})
    following = parse.predicate_of(at)
    return _holding(
        {
            "not passive": True,
            "not subject": following is None or following.kind is not Kind.MAIN or bool(following.subject),
            "singular": not chunks[at].word.is_plural or chunks[start].word.text == "one of",
            "resting": "abstract" in chunks[at].word.marks and _is_resting(parse, following),
            "manner": is_manner(parse, at, start),
            "grounds": "grounds" in chunks[at].word.marks and _is_grounds(parse, start, clause),
            "bare": tags[start] != "d",
            "articled": tags[start] == "d",
            "definite": _is_definite(parse, at, start, clause),
            "changing": clause is not None and bool(chunks[clause.verb].word.marks & {"beginning", "stopping"}),
            "linked": "E" in tags[start:at] or tags[at + 1] in NAMES or "former" in chunks[start].word.marks,
        }
    )


def is_manner(parse: Parse, at: int, start: int) -> bool:
    """Whether the noun says how something is done, as "in an advisory capacity" does."""
    return parse.tags[start - 1] == "p" and parse.chunks[at].word.text.endswith(_MANNERS)


def is_piped(site: Site) -> bool:
    """Whether the cue's preposition opens its clause, as in "for which she works" or "where she works"."""
    cue, clause = site.cue, site.clause
    if not (clause and clause.antecedent):
        return False
    is_place = site.tags[clause.start] == "r" and not cue.prepositions.isdisjoint(_PLACES)
    complement = site.tags[site.at + 1]
    is_whole = cue.takes_object or not (complement in NOUN_PHRASE or (cue.loose and complement == "p"))
    return is_whole and (is_place or site.tags[clause.start - 1] == "Q")


def is_spanned(parse: Parse, at: int) -> bool:
    """Whether this is "at" or "for" a name over a range of dates, after a verb that states no relation there."""
    found = _NAME_AND_TIME.match(parse.tags, at)
    preposition = parse.chunks[at].word.text
    clause = parse.clause_at(at) if found and preposition in ("at", "for") else None
    if not (found and clause) or set(parse.tags[clause.verb : at]) & set("bzRN"):
        return False
    if any(preposition in cue.prepositions for cue in parse.chunks[clause.verb].word.verb_cues):
        return False
    time = parse.chunks[found.end() - 1]
    tenure = read_tenure(parse.text[time.start : time.end])
    return bool(tenure.since and tenure.until)


def _holding(facts: dict[str, bool]) -> frozenset[str]:
    return frozenset([name for name, holds in facts.items() if holds])


def _takes_function(parse: Parse, verb: int) -> bool:
    if parse.tags[verb + 1] not in "xkC":
        return False
    last = parse.chunks[parse.end_of(verb + 1) - 1]
    return parse.text[last.start : last.end].lower() in _functions()


@cache
def _functions() -> frozenset[str]:
    return frozenset(entries(english()["nouns"]["functions"]))


def _is_grounds(parse: Parse, start: int, clause: Clause | None) -> bool:
    """Whether "on the basis of" is said of the page. What somebody objects on the basis of is their own affair."""
    if clause is None or parse.chunks[start - 1].word.text != "on":
        return False
    is_someones = any(at >= 0 and parse.chunks[at].ref for at in clause.subject or [])
    return not is_someones or bool(parse.chunks[clause.verb].word.verb_cues)


def _is_resting(parse: Parse, clause: Clause | None) -> bool:
    return clause is not None and ("resting" in parse.chunks[clause.verb].word.marks or parse.tags[clause.verb] == "b")


def _is_definite(parse: Parse, at: int, start: int, clause: Clause | None) -> bool:
    """Whether a role with no owner must be one of the page's: "the founder", "as an advisor", "was an investor"."""
    tags = parse.tags
    if parse.tags[start - 1] == "z" or tags[at + 1 : at + 3] == "wI":
        return True
    word = parse.chunks[at].word
    is_of_state = "stately" in word.marks and tags[at + 1] in NAMES and parse.tags[start - 1] != "n"
    is_epithet = tags[start] == "d" and tags[at + 1] in NAMES and all(cue.kind == "title" for cue in word.noun_cues)
    is_sample = word.is_plural and "x" in tags[start:at] and tags[at + 1 : at + 3] == ",i"  # "state agencies, such as"
    if "s" in tags[start:at] or is_of_state or is_epithet or is_sample:
        return False
    is_predicate = clause is not None and clause.kind is Kind.MAIN and clause.group == clause.verb == start - 1
    return parse.chunks[start].word.text not in ("a", "an") or (is_predicate and tags[at + 1] in ";,Ta")


def _joins_names(parse: Parse, at: int) -> bool:
    """Whether a preposition belongs to the name before it, and not to a verb as in "met Ila at Tolvex"."""
    start = parse.start_of(at - 1)
    if parse.tags[at] in "so" or at - 1 in parse.subjects or parse.tags[start - 1] == ";":
        return True
    if parse.chunks[at].word.text != "from" or parse.tags[start - 1] not in "pyn,":
        return False
    clause = parse.clause_at(at)
    return clause is None or not any("from" in cue.prepositions for cue in parse.chunks[clause.verb].word.verb_cues)
