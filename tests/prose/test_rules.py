"""Each rule against its own sentences, and the checks on how rules are written."""

import pytest

from extractors.errors import InvalidSchema
from extractors.prose.rules import all_rules, compile_rules

RULE = """
[patterns]
[[rules]]
name = "sample"
cues = ["verb"]
finds = "other"
takes = "list"
matches = ["a"]
rejects = ["b"]
after = "adverb? @"
"""


def examples(field):
    return [(rule.text.name, sentence) for rule in all_rules() for sentence in getattr(rule.text, field)]


def rules_used(claims, example):
    kind, _, text = example.rpartition("|")
    return {name for claim in claims(text, kind or "person") for name in claim.rule.split(" + ")}


@pytest.mark.parametrize(("rule", "example"), examples("matches"))
def test_a_rule_reads_what_it_must(claims, rule, example):
    assert rule in rules_used(claims, example)


@pytest.mark.parametrize(("rule", "example"), examples("rejects"))
def test_a_rule_leaves_what_it_must_not_read(claims, rule, example):
    assert rule not in rules_used(claims, example)


def test_rule_names_are_distinct():
    names = [rule.text.name for rule in all_rules()]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("adverb?", "adverb*", "bounded"),
        ("adverb?", "adverb{1,}", "bounded"),
        ("adverb?", "advreb", "advreb"),
        ("adverb? @", "adverb", "one @"),
        ('rejects = ["b"]', "rejects = []", "rejects"),
        ("after =", "behind =", "behind"),
        ('finds = "other"', 'finds = "other"\nwhen = ["raining"]', "raining"),
    ],
)
def test_a_badly_written_rule_is_refused(right, wrong, message):
    assert compile_rules(RULE)
    with pytest.raises(InvalidSchema, match=message):
        compile_rules(RULE.replace(right, wrong))
