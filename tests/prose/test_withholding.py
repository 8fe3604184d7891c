"""What is only denied, planned, rumoured, asked or supposed gives no edge, and says why."""

import pytest

from extractors.model import Stance
from extractors.prose.stance import ASKED, NEGATED, PLANNED, RUMOURED, SUPPOSED


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("She never invested in [[Tolvex]].", NEGATED),
        ("She isn't an advisor to [[Tolvex]].", NEGATED),
        ("Neither she nor [[Oren]] works at [[Tolvex]].", NEGATED),
        ("She has no stake in [[Tolvex]].", NEGATED),
        ("She almost joined [[Tolvex]].", NEGATED),
        ("She will join [[Tolvex]] and advise [[Quarn]].", PLANNED),
        ("She is leaving [[Tolvex]].", PLANNED),
        ("She turned down an offer to join [[Tolvex]].", PLANNED),
        ("She is thinking about investing in [[Tolvex]].", PLANNED),
        ("She is a potential investor in [[Tolvex]].", PLANNED),
        ("She reportedly advises [[Tolvex]].", RUMOURED),
        ("Rumour has it she advises [[Tolvex]].", RUMOURED),
        ("People assume that she founded [[Tolvex]].", RUMOURED),
        ("Does she still work at [[Tolvex]]?", ASKED),
        ("If she joins [[Tolvex]], she would report to [[Oren]].", SUPPOSED),
        ("She advises [[Tolvex]] or [[Quarn]].", SUPPOSED),
    ],
)
def test_it_is_withheld_with_its_reason(claims, text, reason):
    assert {(claim.stance, claim.reason) for claim in claims(text)} == {(Stance.WITHHELD, reason)}


@pytest.mark.parametrize(
    "text",
    [
        "She advises [[Tolvex]], not [[Quarn]].",
        "She never invested in [[Quarn]], but she advises [[Tolvex]].",
        "Ila, an advisor to [[Tolvex]], will not join [[Quarn]].",
        "She advises [[Tolvex]], if you must know.",
        "She not only advises [[Tolvex]] but sings.",
    ],
)
def test_doubt_does_not_spread_to_a_fact_beside_it(asserted, text):
    assert asserted(text) == {"@ advises Tolvex"}
