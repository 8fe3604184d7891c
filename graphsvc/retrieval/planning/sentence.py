"""A question's words in order, and what stands beside what."""

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.words import Word

NOWHERE = -1


class Sentence:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.texts = [*(word.plain for word in words), ""]  # so that the text past either end, or NOWHERE, is empty
        self.marks = {word.mark for word in words}

    def before_word(self, position: int) -> int:
        """The nearest word of the same clause before this one that is neither an article nor a mark."""
        return self._first(range(position - 1, -1, -1), self.words[position].clause)

    def after_word(self, position: int) -> int:
        """As `before_word`, from this position onwards."""
        if position >= len(self.words):
            return NOWHERE
        return self._first(range(position, len(self.words)), self.words[max(position - 1, 0)].clause)

    def text_before(self, position: int) -> str:
        return self.texts[self.before_word(position)]

    def text_after(self, position: int) -> str:
        return self.texts[self.after_word(position)]

    def clause_of(self, position: int) -> list[int]:
        return [at for at, word in enumerate(self.words) if word.clause == self.words[position].clause]

    def pause_between(self, start: int, end: int) -> bool:
        """Whether a comma or the end of a clause comes before one of the words from `start` to `end`, inclusive."""
        stretch = self.words[start : end + 1]
        return self.words[start - 1].clause != self.words[end].clause or any("," in word.gap for word in stretch)

    def plural(self, position: int) -> bool:
        return self.words[position].text.endswith(("s", "people"))

    def possessive(self, position: int) -> bool:
        """Whether what is owned starts here: at `'s`, after a bare apostrophe, or after `her`."""
        if not 0 < position < len(self.words):
            return False
        word, owner = self.words[position], self.words[position - 1]
        if owner.plain in english.POSSESSIVES:
            return word.content
        if word.text != "s":
            return word.gap.startswith("'") and word.gap != "'" and owner.text.endswith("s")
        return (owner.named or not owner.function) and self.texts[position + 1] not in ("been", "got")

    def _first(self, positions: range, clause: int) -> int:
        for at in positions:
            if self.words[at].clause != clause:
                break
            if not self.words[at].mark and self.texts[at] not in english.ARTICLES:
                return at
        return NOWHERE
