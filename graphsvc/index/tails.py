"""The parts of a node's names, by which a question can find it."""

from extractors.model import Node
from extractors.names import name_words

TAIL_WORDS = 8
_NAME_WORDS = 16


def tails_of(node: Node) -> set[str]:
    """The title and each alias from each of their words onwards, so that any run of those words begins a tail."""
    names = [name_words(name).split()[:_NAME_WORDS] for name in (node.title, *node.aliases)]
    return {" ".join(words[start : start + TAIL_WORDS]) for words in names for start in range(len(words))}
