"""BrainBench's own layout: a JSON file for each page, with the gold in `_facts`."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from graphsvc.errors import InvalidInput
from graphsvc.evaluation.files import read_json, read_toml
from graphsvc.evaluation.scratch import check_page_path
from graphsvc.evaluation.suite import Label, Question, Suite


class _Page(Struct):
    slug: str
    type: str
    title: str
    compiled_truth: str | list[str] = ""
    timeline: str | list[str] | None = None
    facts: dict[str, Any] = field(default_factory=dict, name="_facts")


class _Fact(Struct):
    relation: str
    question: str


def is_world(folder: Path) -> bool:
    return bool(_page_files(folder))


def load_world(name: str, folder: Path) -> Suite:
    """The facts become labels and are left out of the pages."""
    facts = read_toml(Path(__file__).with_suffix(".toml"), dict[str, _Fact])
    pages = {file: read_json(file, _Page) for file in _page_files(folder)}
    slugs = {page.slug for page in pages.values()}
    texts: dict[str, str] = {}
    edges: list[Label] = []
    questions: list[Question] = []
    for file, page in pages.items():
        path = f"{page.slug}.md"
        check_page_path(path, str(file))
        if path in texts:
            raise InvalidInput(f"{file}: another file has the slug {page.slug!r} too.")
        texts[path] = _markdown(page)
        answers: dict[str, set[str]] = {}
        for key, fact in facts.items():
            for slug in _listed(page, key, file):
                if slug in slugs:  # the facts also name people who have no page
                    edges.append(Label(slug, fact.relation, page.slug))
                    answers.setdefault(fact.question.format(title=page.title), set()).add(slug)
        for question, found in answers.items():
            questions.append(Question(f"q{len(questions) + 1}", question, sorted(found), "relationship"))
    return Suite(name, texts, questions, edges)


def _page_files(folder: Path) -> list[Path]:
    """Names that start with an underscore are the generator's own records."""
    return sorted(file for file in folder.glob("*.json") if not file.name.startswith(("_", ".")))


def _listed(page: _Page, key: str, file: Path) -> list[str]:
    try:
        return msgspec.convert(page.facts.get(key) or [], list[str])
    except msgspec.ValidationError as error:
        raise InvalidInput(f"{file}: _facts.{key} must be a list of slugs. {error}") from error


def _markdown(page: _Page) -> str:
    kind, title = (msgspec.json.encode(value).decode() for value in (page.type, page.title))
    text = f"---\ntype: {kind}\ntitle: {title}\n---\n\n{_joined(page.compiled_truth, 2)}\n"
    return f"{text}\n## Timeline\n\n{_joined(page.timeline, 1)}\n" if page.timeline else text


def _joined(text: str | list[str], newlines: int) -> str:
    return text if isinstance(text, str) else ("\n" * newlines).join(text)
