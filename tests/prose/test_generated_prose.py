"""No text makes the grammar crash or take more than linear time."""

import gc
import random
import time

import pytest

from extractors.prose.lexicon import lexicon_for
from extractors.schema import load_schema

GLUE = (
    "[[Tolvex]] [[Oren]] Quarn Ila she it her its the a , , and ( ) : ; . ? 's of at as by to who which where 2020 ex-"
)


@pytest.mark.parametrize("kind", ["person", "company", "meeting", "decision", "note"])
def test_any_string_of_known_words_is_read(claims, kind):
    rng = random.Random(kind)
    words, glue = sorted(lexicon_for(load_schema()).words), GLUE.split()
    found = 0
    for _ in range(25):
        lines = [
            " ".join(rng.choice(rng.choice((words, glue, glue))) for _ in range(rng.randint(1, 14))) for _ in range(25)
        ]
        found += len(claims("\n\n".join(rng.choice(("", "", "- 2024-03-01: ")) + line for line in lines), kind))
    assert found


@pytest.fixture
def without_collection():
    """One pass of the collector over all that the test run has imported takes longer than what is measured."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize(
    "piece",
    [
        "advises [[Tolvex]] and ",
        "[[Oren]], founder of ",
        "[[Oren]] and ",
        "CEO of Sales and Head of ",
        "worked in sales in 2020 as CTO ",
        "to help to found ",
        "She joined [[Tolvex]]. She left. It owns it. ",
        "((((, a ",
        "a.'_",
        "decided to at the by a, ",
    ],
)
def test_time_grows_with_the_text(claims, without_collection, piece):
    def cost(size):
        started = time.process_time()
        claims(f"She {piece * (size // len(piece))} advises [[Quarn]].", "meeting")
        return time.process_time() - started

    cost(100)
    assert cost(12_000) < 12 * max(cost(3_000), 0.02)


@pytest.mark.parametrize(
    "page",
    [
        lambda size: "## " + "word " * size + "\n" + "- [[Oren]] spoke.\n" * size,
        lambda size: "".join(f"- 2020-01-02: [[Q{at}]] hired her.\n- 2021-01-02: Resigned.\n" for at in range(size)),
    ],
    ids=["long heading", "unsaid employers"],
)
def test_time_grows_with_the_page(claims, without_collection, page):
    def cost(size):
        started = time.process_time()
        for kind in ("meeting", "person"):
            claims(page(size), kind)
        return time.process_time() - started

    cost(10)
    assert cost(2_000) < 8 * max(cost(500), 0.05)
