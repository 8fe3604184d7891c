"""A sentence is cut into words and marks, and the lexicon's phrases are found among them."""

import pytest

from extractors.prose.lexicon import lexicon_for
from extractors.prose.tokens import tokenizer_for
from extractors.schema import load_schema

TOKENIZER = tokenizer_for(lexicon_for(load_schema()))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("She doesn't, can’t and won't.", "She does n't , ca n’t and wo n't"),
        ("Ila's team, the founders' stake", "Ila 's team , the founders ' stake"),
        ("O'Dell said they'd", "O'Dell said they 'd"),
        ("an ex-Tolvex co-founder--once", "an ex - Tolvex co-founder -- once"),
        ('("R&D" on Node.js)', '( " R&D " on Node.js )'),
        ("$1,500.50 or 20%, Ila,Oren", "$ 1,500.50 or 20 % , Ila , Oren"),
        ("Dr. J. Vask of Quarn Inc. left IBM. Wait...now", "Dr. J. Vask of Quarn Inc. left IBM . Wait ... now"),
        ("CEO/CTO—see https://example.org/a/b, then", "CEO / CTO — see https://example.org/a/b , then"),
        ("Zoë led Series A.", "Zoë led Series A"),
    ],
)
def test_tokens(text, tokens):
    assert [text[end - len(token) : end] for token, end, _ in TOKENIZER.tokens(text)] == tokens.split()


@pytest.mark.parametrize("text", ["Chief Executive Officer", "chief\nexecutive  officer"])
def test_the_longest_phrase_is_found_in_any_case_and_across_lines(text):
    *_, phrase_end = next(TOKENIZER.tokens(f"{text} of it"))
    assert phrase_end == len(text)


def test_of_two_phrases_that_overlap_the_longer_wins():
    assert [phrase_end for *_, phrase_end in TOKENIZER.tokens("dropped in favour of")][:2] == [7, 20]


@pytest.mark.parametrize("verb", ["cannot", "doesnt", "wont", "didnt"])
def test_a_negation_written_as_one_word_states_nothing(asserted, verb):
    assert not asserted(f"She {verb} work at [[Tolvex]]. [[Oren]] {verb} advise [[Quarn]].")
