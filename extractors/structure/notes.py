"""What the note beside a value says of it: `(absent)`, `— until May 2031`, `(former)`."""

import re
from itertools import pairwise

from extractors.dates import Tenure, read_tenure
from extractors.model import Note

LINK = "\ufffc"  # stands for each character of a link's label, so that labels cannot pass for syntax
LONGEST_NOTE = 300

_NOT_SO = re.compile(
    r"[\W_]*+(?:\w++\W++){0,3}?(absent|regrets|apologies|excused|declined|invited|invitee|tentative|no[- ]show|ooo|pto"
    r"|out sick|off sick|unable to|missed|skipped|planned|proposed|potential|prospective|possibl[ey]|maybe|probably"
    r"|rumou?red|pending|unconfirmed|tb[cd]|candidate|considering|considered|evaluating|passed|fell through|in talks"
    r"|cancell?ed|called off|rejected|postponed|deferred|future|incoming|upcoming|soon|someday|will join|to join)\b"
    r"(?! from | (?:the )?(?:first|last|start|second|end|for (?:the first|part|item)))"
    r"|[\W_]*+(?:(?:but|was|is|we|he|she|they|it|did|does|do|could|has|have)\s+){0,2}"
    r"(not|never|no(?=\W*$)|\w+n['’]t|cannot|would|might|sick|away|out(?=\W*$| of office)"
    r"|on (?:leave|holiday|vacation))\b(?! (?:a voting|voting|vote|speak|stay))"
    r"|[\s(]*+(\?|[✗✘❌])",
    re.IGNORECASE,
)
_GONE = re.compile(r"\b(?:removed|dropped|handed (?:over|off)|moved (?:to|on)|transferred|inactive|any ?more)\b", re.I)
_OPENS_AS_OVER = re.compile(r"\W*(?:removed|dropped|no longer|formerly|previously|until)\b", re.IGNORECASE)
# In "Ila (ex-Quarn)" it is another tie that has ended, but not in "Quarn (former Director)".
_ANOTHER_TIE = re.compile(
    r"\b(?i:ex|former|formerly|previously|was|transferred from|moved from)[- :]+(?:(?:\w+ ){0,2}(?:at|on|with|in) )?"
    rf"(?:the )?(?:{LINK}|[A-Z][a-z]+\b(?<!Lead)(?<!Head)(?<!Manager)(?<!Engineer)(?<!Director))[^,;)]*"
)
_TITLE_ENDS = re.compile(r"[(),;/&—–:]| - | and |\b(?:since|from|until|in)\b|\d+")
_OUTSIDER = re.compile(r"\b(?:board|non-exec)|\b(?:observer|customer|client|friend)$", re.I)
_CLAUSES = re.compile(r"[(;|]|, but |, (?=(?:did|could)(?: not|n['’]t) (?:join|attend|come|make)\b(?: it)?\W*$)")
_YEAR = r"(?:[A-Z][a-z]{2,8} )?\d{4}(?:-\d\d){0,2}"
_STINT = re.compile(rf"{_YEAR}(?: ?[-–—] ?| to )(?:{_YEAR}|present|now|(?=\)))|since {_YEAR}(?=\)|$)")


def doubt_in(note: str) -> str | None:
    """The word by which a note says that the tie does not hold, or not yet."""
    for clause in _CLAUSES.split(note[:LONGEST_NOTE]):
        if (found := _NOT_SO.match(clause)) and not _GONE.search(clause):
            return found[found.lastindex or 0]
    return None


def stints_in(note: str) -> list[str]:
    """`(2015-2018, 2021-present)` is two notes, and any other is one."""
    stints = list(_STINT.finditer(note))
    gaps = [note[one.end() : other.start()] for one, other in pairwise(stints)]
    if not gaps or any(gap not in (", ", "; ", " and ", ", and ", ", then ") for gap in gaps):
        return [note]
    return [note[: stints[0].start()] + stint.group() + note[stints[-1].end() :] for stint in stints]


def titles_in(note: str) -> list[str]:
    """The short phrases of a note, any of which may be a role."""
    phrases = (phrase.strip() for phrase in _TITLE_ENDS.split(_ANOTHER_TIE.sub("", note)))
    return [phrase for phrase in phrases if phrase and phrase.count(" ") < 3 and LINK not in phrase]


def is_outsider(note: str) -> bool:
    return any(_OUTSIDER.search(title) for title in titles_in(note))


def says_it_is_over(note: str) -> bool:
    return _OPENS_AS_OVER.match(_ANOTHER_TIE.sub("", note)) is not None


def tenure_in(note: str, day_first: bool | None) -> Tenure:
    note = _ANOTHER_TIE.sub("", note)
    tenure = read_tenure(note, day_first)
    return Tenure(tenure.since, tenure.until, tenure.ended or _GONE.search(note) is not None)


def ambiguous_date(line: int, spelled: str) -> Note:
    return Note(line, f"{spelled} could be day-first or month-first, so only its year is kept: write it as YYYY-MM-DD")
