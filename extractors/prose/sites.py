"""Applying the rules at one cue: who holds the relation, and to whom."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from extractors.dates import read_tenure
from extractors.prose.clauses import PAGE, UNSAID, Clause, Kind, Parse
from extractors.prose.lexicon import Change, Cue
from extractors.prose.referents import Sentence
from extractors.prose.rules import WRITTEN, Rule, Side, rules_for
from extractors.prose.tags import NAMES, NOUN_PHRASE, PREPOSITIONS, VERBS

_REACH = 32  # how many chunks before a phrase a pattern may see
_FROM = (frozenset[str](), frozenset(["from"]))  # a noun with no preposition of its own comes "from" its holder
_SETTING = re.compile(r"[dxkRNECsaTpoynQ,]{0,16}?Q(?:dxo)?(?=d?E)")
_LIST_GOES_ON = re.compile(r"[,n][^;]{0,12}R")  # a later role may share this one's holder
_NAME_AND_TIME = re.compile(r"pd?E[,<]?T")
_PLACES = frozenset(("at", "in", "on"))


class End(NamedTuple):
    """A chunk that a rule found. `clause` is the one that says so, if any does: an apposition stands by itself."""

    at: int
    rule: str
    loose: bool = False
    clause: Clause | None = None
    sentence: Sentence | None = None  # if it is in an earlier one


@dataclass(slots=True)
class Site:
    """One cue where it stands in a sentence."""

    cue: Cue
    at: int
    start: int  # of its noun phrase
    clause: Clause | None
    tags: str  # with the cue's own prepositions marked
    holders: list[End] = field(default_factory=list)
    others: list[End] = field(default_factory=list)


class Finder:
    """Finds the ends of each cue in a sentence, from left to right."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._parse: Parse = sentence.parse
        self._prepositions = [
            (at, chunk.word.text) for at, chunk in enumerate(self._parse.chunks) if chunk.tag in PREPOSITIONS
        ]
        self._relations = sentence.context.lexicon.schema.relations
        self._marked: dict[frozenset[str], str] = {}
        self._done: list[Site] = []

    def sites(self) -> list[Site]:
        parse = self._parse
        verbs = {clause.verb: clause for clause in parse.clauses}
        for at, chunk in enumerate(parse.chunks):
            if at in verbs:
                if chunk.word.verb_cues and ("homograph" not in chunk.word.marks or verbs[at].governor):
                    self._try(chunk.word.verb_cues, at, at, verbs[at])
            elif chunk.tag in "ops":
                is_between_names = parse.tag(at - 1) in NAMES and "E" in parse.tags[at + 1 : at + 3]
                if chunk.word.noun_cues and (is_between_names or self._is_spanned(at)):
                    self._try(chunk.word.noun_cues, at, max(0, at - 1), parse.clause_at(at))
            elif chunk.tag in "RN" and parse.tags[at + 1] not in "ks" and self._is_head(at):
                self._try(chunk.word.noun_cues, at, parse.start_of(at), parse.clause_at(at))
        sites = [site for site in self._done if site.holders and site.others]
        return sites + [setting for site in sites for setting in self._settings(site)]

    def _settings(self, site: Site) -> Iterator[Site]:
        """In "Ila made the call at the review", the review is where it was decided."""
        parse = self._parse
        for cue in self._sentence.context.lexicon.settings.get(site.cue.relation, ()):
            tags = self._tags_for(cue.prepositions)
            if found := _SETTING.match(tags, site.at + 1):
                setting = Site(cue, site.at, site.start, site.clause, tags)
                setting.holders = site.others if site.cue.inverse else site.holders
                setting.others = [End(at, "setting") for at in parse.list_from(found.end(), tags, ())[:1]]
                yield setting

    def _is_spanned(self, at: int) -> bool:
        """Whatever someone did "at Tolvex from 2016 to 2020", if no other cue says what, was a job."""
        parse = self._parse
        found = _NAME_AND_TIME.match(parse.tags, at)
        clause = parse.clause_at(at) if found and parse.chunks[at].word.text in ("at", "for") else None
        if (
            not (found and clause)
            or any(site.at >= clause.verb and site.cue.kind != "tie" for site in self._done)
            or "z" in parse.tags[clause.verb : at]
        ):
            return False
        time = parse.chunks[found.end() - 1]
        tenure = read_tenure(parse.text[time.start : time.end])
        return bool(tenure.since and tenure.until) and parse.tags[clause.verb] != "b"

    def _is_head(self, at: int) -> bool:
        """In "investor day" the role only describes another noun."""
        parse = self._parse
        return parse.tags[at + 1] != "x" or "honorifics" in parse.chunks[at + 1].word.marks

    def _try(self, cues: list[Cue], at: int, start: int, clause: Clause | None) -> None:
        shared = self._conditions(at, start, clause)
        found = []
        for cue in cues:
            site = Site(cue, at, start, clause, self._tags_for(cue.prepositions or _FROM[cue.kind == "noun"]))
            conditions = shared | self._cue_conditions(site)
            site.others = list(self._ends(site, "other", conditions))
            if site.others or (cue.kind in ("role", "title") and _LIST_GOES_ON.search(site.tags, at)):
                site.holders = list(self._ends(site, "holder", conditions))
                found.append(site)
        # "The acquisition of Tolvex" is the deed, and not something that Tolvex acquired.
        deeds = {site.cue.relation for site in found if site.cue.kind == "noun" and site.cue.prepositions}
        self._done += [
            site
            for site in found
            if site.cue.relation not in deeds or (site.cue.kind == "noun" and site.cue.prepositions)
        ]

    def _tags_for(self, prepositions: frozenset[str]) -> str:
        if prepositions not in self._marked:
            tags = self._parse.tags
            for at, text in self._prepositions:
                if text in prepositions:
                    tags = f"{tags[:at]}Q{tags[at + 1 :]}"
            self._marked[prepositions] = tags
        return self._marked[prepositions]

    def _conditions(self, at: int, start: int, clause: Clause | None) -> frozenset[str]:
        parse = self._parse
        chunks, tags = parse.chunks, parse.tags
        if clause and clause.verb == at:
            return frozenset(["passive"] if clause.passive else ["active", "not passive"])
        following = next((each for each in parse.clauses if each.verb > at), None)
        is_subject = following is not None and following.start <= at and following.kind is Kind.MAIN
        is_subject = is_subject and following is not None and not following.subject
        is_indefinite = chunks[start].word.text in ("a", "an") or "s" in tags[start:at]
        is_predicate = parse.tag(start - 1) == "b" and clause is not None and clause.kind is Kind.MAIN
        is_predicate = (
            is_predicate and parse.tag(start - 2) != "h" and "s" not in tags[start:at] and tags[at + 1] in ";,Ta"
        )
        facts = {
            "not passive": True,
            "spanned": tags[at] == "p" and self._is_spanned(at),
            "not subject": not is_subject,
            "not object": tags[at] in "so" or self._stands_alone(at),
            "singular": not chunks[at].word.is_plural or chunks[start].word.text == "one of",
            "bare": tags[start] != "d",
            "definite": parse.tag(start - 1) == "z"
            or not is_indefinite
            or is_predicate
            or tags[at + 1 : at + 3] == "wI",
            "changing": clause is not None and bool(chunks[clause.verb].word.marks & {"beginning", "stopping"}),
            "linked": "E" in tags[start:at] or tags[at + 1] in NAMES or "former" in chunks[start].word.marks,
        }
        return frozenset(name for name, holds in facts.items() if holds)

    def _stands_alone(self, at: int) -> bool:
        """Whether a preposition belongs to the name before it, and not to a verb as in "met Ila at Tolvex"."""
        parse = self._parse
        start = parse.start_of(at - 1)
        if parse.chunks[at].word.text == "from" and parse.tag(start - 1) in "pyn,":
            clause = parse.clause_at(at)
            return clause is None or not any(
                "from" in cue.prepositions for cue in parse.chunks[clause.verb].word.verb_cues
            )
        return at - 1 in parse.subjects or parse.tag(start - 1) == ";"

    def _cue_conditions(self, site: Site) -> set[str]:
        cue, clause = site.cue, site.clause
        conditions = {"prepositional" if cue.prepositions else "transitive"}
        if cue.takes_object:
            conditions.add("takes object")
        if cue.kind == "role" or "of" in cue.prepositions:
            conditions.add("owned")
        if "between" in cue.prepositions:
            conditions.add("mutual")
        if not cue.loose:
            conditions.add("firm")
        relation = self._relations[cue.relation]
        if not (relation.sources or relation.targets or cue.inverse):
            conditions.add("any holder")
        if cue.elliptical:
            conditions.add("elliptical")
        if clause and clause.antecedent:
            is_place = site.tags[clause.start] == "r" and not cue.prepositions.isdisjoint(_PLACES)
            is_whole = cue.takes_object or site.tags[site.at + 1] not in NOUN_PHRASE + "p" * cue.loose
            if is_whole and (is_place or site.tags[clause.start - 1] == "Q"):
                conditions.add("piped")
        return conditions

    def _ends(self, site: Site, side: Side, conditions: frozenset[str]) -> Iterator[End]:
        has_found = False
        for rule in rules_for(site.cue.kind, side, conditions):
            at = _match(rule, site)
            if at is None or (has_found and rule.text.takes not in WRITTEN):
                continue
            ends = self._take(rule, site, side, at)
            if side == "holder" and ends and "mutual" not in rule.when:
                taken = {end.at for end in site.others if end.sentence is None}
                if not (ends := [end for end in ends if end.at not in taken]):
                    continue
            yield from ends
            has_found |= bool(ends)
            if not rule.text.goes_on or (ends and rule.text.takes not in WRITTEN):
                return

    def _take(self, rule: Rule, site: Site, side: Side, at: int) -> list[End]:
        parse, clause = self._parse, site.clause
        name, loose = rule.text.name, site.cue.kind in rule.text.loose
        said = clause if clause and clause.verb == site.at else None
        match rule.text.takes:
            case "list":
                found = parse.list_from(at, site.tags, parse.subjects)
                said = said or (self._naming_clause(site, at) if side == "holder" else None)
            case "one":
                found = parse.list_from(at, site.tags, ())[:1]
            case "matter":
                found = [PAGE] if clause and parse.is_own_matter(clause) else []
            case "nearest":
                found = [each for each in range(site.start) if parse.chunks[each].is_link]
                found = (
                    found
                    if len(found) == 1 and clause and found[0] < clause.verb and parse.tag(site.start - 1) == "c"
                    else []
                )
            case "name":
                is_shared = side == "holder" and parse.chunks[site.at].word.is_plural
                found = parse.subject_ending(at)[0] if is_shared else [at]
                if side == "holder" and self._is_fronted(at):
                    found = []
            case "subject":
                found, said = self._subject(site), clause
            case "main subject":
                is_trailing = clause is not None and parse.tags[site.start - 2 : site.start] == ",c"
                found = (clause.subject or []) if clause and is_trailing else parse.subject_after(site.at)
            case "antecedent":
                found = (
                    clause.antecedent if clause and (parse.tags[clause.start] != "r" or "piped" in rule.when) else []
                )
            case "object":
                found = self._place_of_role(site)
            case "page":
                found = self._page(site, side)
            case "sibling":
                return [end._replace(rule=name, loose=loose or end.loose) for end in self._sibling(site, side)]
            case "earlier":
                return [end._replace(rule=name, loose=True) for end in self._earlier(site)]
        return [End(each, name, loose, said) for each in found]

    def _subject(self, site: Site) -> list[int]:
        parse, clause = self._parse, site.clause
        if parse.tag(site.start - 1) == "z" and (clause is None or ";" in parse.tags[clause.verb : site.at]):
            return parse.subject_after(site.at)  # "As CTO of Tolvex, she ..."
        if clause is None or (site.at != clause.verb and "seeming" in parse.chunks[clause.verb].word.marks):
            return []
        if site.start == clause.verb + 1 and parse.tags[clause.verb] == "G" and not clause.passive:
            is_entitled = "entitling" in parse.chunks[clause.verb].word.marks and clause.subject == [PAGE]
            return [PAGE] if is_entitled else []
        return clause.subject or []

    def _naming_clause(self, site: Site, at: int) -> Clause | None:
        """The clause, if any, by which a role is given to the list at `at`: "the founder was Ila", "named Ila as"."""
        clause = self._parse.clause_at(at)
        if clause and (clause.verb > site.at or (at < site.at and self._parse.tags[clause.verb] == "G")):
            return clause
        return None

    def _is_fronted(self, at: int) -> bool:
        """In "At Tolvex, a partner at Quarn said" nothing is said of Tolvex."""
        start = self._parse.start_of(at)
        return self._parse.tag(start - 1) in "pc" and self._parse.tag(start - 2) == ";"

    def _page(self, site: Site, side: Side) -> list[int]:
        """The page, if it is known to be of a type that this end takes."""
        relation = self._relations[site.cue.relation]
        types = relation.sources if (side == "holder") != site.cue.inverse else relation.targets
        node = self._sentence.block.subject
        return [PAGE] if node.type_known and node.type in (types or relation.loose_types) else []

    def _place_of_role(self, site: Site) -> list[int]:
        """Where a role is held when the clause says so: "joined Tolvex as CTO", "Tolvex, where she is CTO"."""
        parse, clause = self._parse, site.clause
        if clause is None or "seeming" in parse.chunks[clause.verb].word.marks:
            return []
        if clause.antecedent and parse.tags[clause.start] == "r":
            return clause.antecedent
        if (parse.tags[clause.verb] == "G" and not clause.passive) or parse.tags[clause.verb] == "h":
            return clause.subject or []
        done = [each for each in self._done if each.at == clause.verb and parse.tags[each.at] in VERBS]
        found = [end.at for each in done for end in each.others if clause.verb < end.at < site.at]
        if found:
            return [max(found)]
        named = parse.list_from(clause.verb + 1, parse.tags, ())
        if named and named[0] < site.start and parse.tag(site.start - 1) == "z" and named[0] + 2 >= site.start:
            return named[:1]
        before = parse.before_aside(site.start - 2) if site.start > 3 and parse.tags[site.start - 1] == "z" else 0
        if parse.tags[before] == "E" and parse.chunks[parse.start_of(before) - 1].word.text in ("at", "for"):
            return [before]  # "carried the pager for Tolvex as an SRE"
        fronted = parse.tags.rfind(";", 0, clause.start) + 1
        if parse.tags[fronted : clause.start] in ("pE,", "pE") and parse.chunks[fronted].word.text == "at":
            return [fronted + 1]
        return []

    def _sibling(self, site: Site, side: Side) -> list[End]:
        """The same end of the role before this one in a list of roles."""
        parse = self._parse
        roles = (each for each in reversed(self._done) if each.cue.kind in ("role", "title"))
        before = next((each for each in roles if each.at < site.at), None)
        if before and parse.clause_at(before.at) is site.clause:
            sites = [each for each in self._done if each.at == before.at]
            ends = [end for each in sites for end in (each.holders if side == "holder" else each.others)]
            # A name after that role holds that role alone: "CEO Ila and CTO Oren".
            ends = [end for end in ends if end.at < before.at or end.rule == "fragment"]
            if side == "holder" and before.at + 1 < site.start and parse.tags[site.at + 1] in NAMES:
                return []
            return list({end.at: end for end in ends}.values())
        clause = site.clause
        if (
            side == "holder"
            and clause
            and parse.tags[clause.verb] == "b"
            and "n" in parse.tags[site.start - 3 : site.start]
        ):
            return [End(each, "", clause=clause) for each in clause.subject or []]
        return []

    def _earlier(self, site: Site) -> list[End]:
        """An unsaid object is the last one that this relation had in the sentence, else the page, else just before."""
        for before in reversed(self._done):
            if before.cue.relation == site.cue.relation and before.at < site.at and before.others:
                same_way = before.cue.inverse == site.cue.inverse
                return (before.others if same_way else before.holders)[-1:]
        if page := self._page(site, "other"):
            return [End(page[0], "")]
        previous = self._sentence.previous
        if site.cue.change is Change.ENDS and self._sentence.block.date and not self._sentence.links:
            return [End(UNSAID, "")]
        if site.cue.kind == "verb" and previous and len(previous.links) == 1 and not self._sentence.links:
            linked = [at for at, chunk in enumerate(previous.parse.chunks) if chunk.is_link]
            stated = (
                [each for each in Finder(previous).sites() if each.cue.relation == site.cue.relation] if linked else []
            )
            if any(end.at in linked and end.sentence is None for each in stated for end in each.others):
                return [End(linked[0], "", sentence=previous)]
        return []


def _match(rule: Rule, site: Site) -> int | None:
    """None if the rule does not fit. Else where its `@` stands, if it has one."""
    found = 0
    tags = site.tags
    if rule.after:
        if not (match := rule.after.match(tags, site.at + 1)):
            return None
        found = match.start(1) if match.lastindex else found
    if rule.inside:
        if not (match := rule.inside.search(tags, site.start, site.at)):
            return None
        found = match.start(1) if match.lastindex else found
    if rule.before:
        if not (match := rule.before.search(tags, max(0, site.start - _REACH), site.start)):
            return None
        found = match.start(1) if match.lastindex else found
    return found
