"""Invented names and running text, with word frequencies that fall off as they do in real writing."""

from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random

_ONSETS = [*"bcdfghjklmnprstvwyz", "br", "ch", "dr", "gr", "pr", "sh", "st", "th", "tr"]
_VOWELS = [*"aeiouaeio", "ai", "ea", "ia", "ou"]
_CODAS = ["", "", "", "", "n", "r", "l", "s", "m", "th", "nd", "x"]
_VOCABULARY = 40_000
_DRAWS = 400_000
_FRAMES = (
    "The {} {} was slower than the {} in the last {}, and nobody could say why.",
    "We compared the {} with the {} {} before changing the {}.",
    "Most of the {} comes from {} and {}, with a little from {}.",
    "It is not clear whether the {} {} will hold once {} reaches the {}.",
    "A new {} for {} replaced the old {} {} in the spring.",
    "There are three open points: {}, {} and the {} of the {}.",
    "If {} keeps rising, the {} needs a second {} and more {}.",
    "Their {} works well for {}, though the {} {} is still manual.",
    "Nobody wanted to own the {} {}, so {} and {} slipped by a month.",
    "Early {} showed that {} matters more than {} for this {}.",
    "The next step is a short {} on {}, followed by a {} {}.",
    "Each {} has its own {}, which makes {} {} hard to measure.",
    "Customers asked about {} twice as often as about {}, {} or {}.",
    "After the {} {}, the group left {} alone and turned to {}.",
    "Good {} depends on steady {}, cheap {} and patient {}.",
    "By the end of the {}, {} {} had become the main {}.",
)


def coin(random: Random, syllables: int) -> str:
    start = "".join(random.choice(_ONSETS) + random.choice(_VOWELS) for _ in range(syllables))
    return start + random.choice(_CODAS)


@cache
def _weighted_words() -> list[str]:
    """Drawing evenly from this list follows Zipf's law: common English nouns, then a long tail of coined ones."""
    random = Random(0)
    words = Path(__file__).with_name("words.txt").read_text("utf-8").split()
    words += [coin(random, random.choice((2, 2, 3))) for _ in range(_VOCABULARY - len(words))]
    weights = accumulate((rank + 8) ** -1.2 for rank in range(len(words)))
    return random.choices(words, cum_weights=list(weights), k=_DRAWS)


def words(random: Random, count: int) -> list[str]:
    return random.choices(_weighted_words(), k=count)


def sentences(random: Random, count: int) -> list[str]:
    """A few words recur, as the topic of a real page does."""
    pool = words(random, 3 * count) + words(random, 4) * (count // 4 + 1)
    random.shuffle(pool)
    return [frame.format(*pool[4 * at : 4 * at + 4]) for at, frame in enumerate(random.choices(_FRAMES, k=count))]
