"""Finding a suite's folder and checking what is in it."""

from pathlib import Path

from msgspec import Struct

from graphsvc.config import CONFIG_FILE
from graphsvc.demo import DEMO_VAULT
from graphsvc.errors import InvalidInput
from graphsvc.evaluation.brainbench import is_world, load_world
from graphsvc.evaluation.files import read_rows, read_toml
from graphsvc.evaluation.scratch import check_page_path
from graphsvc.evaluation.suite import ALL, Label, Question, Suite

DEFAULT_FOLDER = Path("eval")
_LABEL_FILES = ("questions.jsonl", "edges.jsonl", "traps.jsonl")


class _PageRow(Struct):
    path: str
    text: str


class _Settings(Struct, forbid_unknown_fields=True):
    pages: str  # a folder, from the suite's own


def default_suite() -> Suite:
    return load_suite(DEFAULT_FOLDER) if DEFAULT_FOLDER.is_dir() else bundled_suite()


def bundled_suite() -> Suite:
    """The project's own suite. A wheel carries its labels beside the demo pages; a checkout has them in `eval/`."""
    packaged = DEMO_VAULT.with_name("suite")
    suite = load_suite(packaged if packaged.is_dir() else DEMO_VAULT.parents[2] / DEFAULT_FOLDER)
    suite.name, suite.pages = DEFAULT_FOLDER.name, DEMO_VAULT
    return suite


def load_suite(folder: Path) -> Suite:
    if not folder.is_dir():
        raise InvalidInput(f"{folder} is not a folder. A suite is a folder that holds {' or '.join(_LABEL_FILES)}.")
    name = folder.resolve().name
    if not any((folder / file).exists() for file in _LABEL_FILES) and is_world(folder):
        suite = load_world(name, folder)
    else:
        suite = Suite(
            name,
            _pages(folder),
            _questions(folder / "questions.jsonl"),
            edges=_labels(folder / "edges.jsonl"),
            ignored=_labels(folder / "edges_ignore.jsonl"),
            traps=_labels(folder / "traps.jsonl"),
        )
    if not (suite.questions or suite.edges or suite.traps):
        raise InvalidInput(f"{folder} has nothing to score. Add rows to {' or '.join(_LABEL_FILES)}.")
    suite.config = _if_present(folder / CONFIG_FILE)
    suite.thresholds = _if_present(folder / "thresholds.toml")
    return suite


def _if_present(path: Path) -> Path | None:
    return path if path.exists() else None


def _pages(folder: Path) -> dict[str, str] | Path | None:
    rows, own, settings = folder / "pages.jsonl", folder / "pages", folder / "suite.toml"
    given = [path.name for path in (rows, own, settings) if path.exists()]
    if len(given) > 1:
        raise InvalidInput(f"{folder} gives its pages in both {given[0]} and {given[1]}. Keep one.")
    if not given:
        return None
    if rows.exists():
        return _page_texts(rows)
    pages = folder / read_toml(settings, _Settings).pages if settings.exists() else own
    if not pages.is_dir():
        raise InvalidInput(f"{folder / given[0]}: {pages} is not a folder of pages.")
    return pages


def _page_texts(path: Path) -> dict[str, str]:
    texts: dict[str, str] = {}
    for place, row in read_rows(path, _PageRow):
        check_page_path(row.path, place)
        if row.path in texts:
            raise InvalidInput(f"{place}: the page {row.path!r} is given twice.")
        texts[row.path] = row.text
    return texts


def _questions(path: Path) -> list[Question]:
    questions: dict[str, Question] = {}
    for place, question in read_rows(path, Question):
        if str(question.id) in questions:
            raise InvalidInput(f"{place}: the id {question.id!r} is used twice.")
        if question.family == ALL or "+" in question.family:
            raise InvalidInput(f"{place}: rename the family {question.family!r}. Reports pool with {ALL!r} and '+'.")
        questions[str(question.id)] = question
    return list(questions.values())


def _labels(path: Path) -> list[Label]:
    return [label for _, label in read_rows(path, Label)]
