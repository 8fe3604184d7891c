"""Applying the rules at each cue of a sentence, from left to right."""

import re
from collections.abc import Iterator
from functools import lru_cache

from extractors.prose import conditions
from extractors.prose.clauses import Clause
from extractors.prose.ends import Taker
from extractors.prose.lexicon import Cue
from extractors.prose.referents import Sentence
from extractors.prose.rules import WRITTEN, Rule, rules_for
from extractors.prose.sites import End, Site
from extractors.prose.tags import NAMES, PREPOSITIONS
from extractors.schema import Schema

_FROM = frozenset(["from"])  # a noun with no preposition of its own comes "from" its holder
_NAME = re.compile(f"[{NAMES}]")
_SETTING = re.compile(r"[dxkRNECsaTpoynQ,]{0,16}?Q(?:dxo)?(?=d?E)")
_LIST_GOES_ON = re.compile(r"[,n][^;]{0,12}R")  # a later role may share this one's holder


def find_sites(sentence: Sentence) -> list[Site]:
    """The cues whose two ends were both found."""
    return _Finder(sentence).sites()


class _Finder:
    def __init__(self, sentence: Sentence) -> None:
        self._lexicon = sentence.context.lexicon
        self._parse = sentence.parse
        self._prepositions = [
            (at, chunk.word.text) for at, chunk in enumerate(self._parse.chunks) if chunk.tag in PREPOSITIONS
        ]
        self._marked: dict[frozenset[str], str] = {}
        self._done: list[Site] = []
        self._taker = Taker(sentence, self._done, find_sites)

    def sites(self) -> list[Site]:
        parse, tags = self._parse, self._parse.tags
        verbs = {clause.verb: clause for clause in parse.clauses}
        for at, chunk in enumerate(parse.chunks):
            word = chunk.word
            if at in verbs:
                if word.verb_cues and ("homograph" not in word.marks or verbs[at].governor):
                    self._try(word.verb_cues, at, at, verbs[at])
            elif not word.noun_cues:
                continue
            elif chunk.tag in "ops":
                if "E" in tags[at + 1 : at + 3] and (parse.tags[at - 1] in NAMES or conditions.is_spanned(parse, at)):
                    self._try(word.noun_cues, at, max(0, at - 1), parse.clause_at(at))
            elif chunk.tag in "RN" and self._is_head(at):
                self._try(word.noun_cues, at, parse.start_of(at), parse.clause_at(at))
        sites = [site for site in self._done if site.holders and site.others]
        return sites + [setting for site in sites for setting in self._settings(site)]

    def _is_head(self, at: int) -> bool:
        """In "investor day" the role only describes another noun."""
        parse = self._parse
        return parse.tags[at + 1] not in "xks" or "honorifics" in parse.chunks[at + 1].word.marks

    def _try(self, cues: list[Cue], at: int, start: int, clause: Clause | None) -> None:
        if clause and clause.verb == at and not clause.antecedent:
            cues = self._completed(cues, clause)
        if not cues:
            return
        shared = conditions.of_place(self._parse, at, start, clause)
        found = []
        for cue in cues:
            prepositions = _FROM if cue.kind == "noun" and not cue.prepositions else cue.prepositions
            site = Site(cue, at, start, clause, self._tags_for(prepositions))
            holding = shared | {"piped"} if clause and clause.antecedent and conditions.is_piped(site) else shared
            for_others, for_holders = _rules(cue, holding, self._lexicon.schema)
            site.others = self._ends(site, for_others)
            if site.others or (cue.kind in ("role", "title") and _LIST_GOES_ON.search(site.tags, at)):
                site.holders = self._ends(site, for_holders)
                found.append(site)
        self._done += self._without_homonyms(found) if len(found) > 1 else found

    def _without_homonyms(self, sites: list[Site]) -> list[Site]:
        """A noun may be both a deed and a role: "the acquisition of Quarn", but "Quarn is an acquisition of Tolvex"."""
        parse, clause = self._parse, sites[0].clause
        deeds = {site.cue.relation for site in sites if _is_deed(site.cue)}
        both = {site.cue.relation for site in sites if site.cue.relation in deeds and not _is_deed(site.cue)}
        subject = clause.subject if both and clause and parse.tags[sites[0].start - 1] == "b" else None
        is_deed = not any(at >= 0 and parse.chunks[at].is_link for at in subject or [])
        return [site for site in sites if site.cue.relation not in both or _is_deed(site.cue) == is_deed]

    def _completed(self, cues: list[Cue], clause: Clause) -> list[Cue]:
        """The cues of a verb that has what they need after it: their preposition, and a name."""
        if not (clause.passive or _NAME.search(self._parse.tags, clause.verb)):
            return [cue for cue in cues if cue.elliptical]
        said = {text for at, text in self._prepositions if at > clause.verb}
        return [cue for cue in cues if not cue.prepositions or cue.elliptical or not said.isdisjoint(cue.prepositions)]

    def _tags_for(self, prepositions: frozenset[str]) -> str:
        if prepositions not in self._marked:
            tags = self._parse.tags
            for at, text in self._prepositions:
                if text in prepositions:
                    tags = f"{tags[:at]}Q{tags[at + 1 :]}"
            self._marked[prepositions] = tags
        return self._marked[prepositions]

    def _ends(self, site: Site, rules: list[Rule]) -> list[End]:
        found: list[End] = []
        is_settled = False
        for rule in rules:
            is_written = rule.text.takes in WRITTEN
            if (is_settled and not is_written) or (at := rule.match(site.tags, site.start, site.at)) is None:
                continue
            ends = self._taker.take(rule, site, at)
            if ends and site.others and "mutual" not in rule.when:
                taken = {end.at for end in site.others if end.sentence is None}
                if not (ends := [end for end in ends if end.at not in taken]):
                    continue
            found += ends
            is_settled |= bool(ends) and rule.text.takes != "companions"
            if not rule.text.goes_on or (ends and not is_written):
                break
        return found

    def _settings(self, site: Site) -> Iterator[Site]:
        """In "Ila made the call at the review", the review is where it was decided."""
        for cue in self._lexicon.settings.get(site.cue.relation, ()):
            tags = self._tags_for(cue.prepositions)
            if found := _SETTING.match(tags, site.at + 1):
                others = [End(at, "setting") for at in self._parse.list_from(found.end(), tags, ())[:1]]
                holders = site.others if site.cue.inverse else site.holders
                yield Site(cue, site.at, site.start, site.clause, tags, holders, others)


@lru_cache(maxsize=1 << 14)
def _rules(cue: Cue, of_place: frozenset[str], schema: Schema) -> tuple[list[Rule], list[Rule]]:
    """Those that may find the cue's other end where it stands, and those that may find its holder."""
    holding = of_place | conditions.of_cue(cue, schema)
    return rules_for(cue.kind, "other", holding), rules_for(cue.kind, "holder", holding)


def _is_deed(cue: Cue) -> bool:
    return cue.kind == "noun" and bool(cue.prepositions)
