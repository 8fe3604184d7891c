"""Small edits and batches of them: one commit, all or nothing."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from extractors.statements import statement_line
from graphsvc.editing import fields, sections
from graphsvc.editing.decisions import NEW_LOG, Decision, append_decision
from graphsvc.editing.quoting import frontmatter, one_line, required
from graphsvc.errors import GraphsvcError, InvalidInput, LimitExceeded
from graphsvc.index.graph import Graph
from graphsvc.records import Period
from graphsvc.service import edit_kinds as kinds
from graphsvc.service.core import Changes, Service, Written
from graphsvc.service.dates import written_date
from graphsvc.service.drafts import Drafts
from graphsvc.service.edit_kinds import Edit
from graphsvc.service.hints import Hint, similar_pages
from graphsvc.service.pages import check_version
from graphsvc.service.relations import Corrections, Triple, find_edge, page_of

__all__ = ["Batch", "Edit", "Edited", "apply_edits"]

MAX_EDITS = 1000
_MAX_SUBJECT = 200


class Batch(Struct, forbid_unknown_fields=True):
    """Edits are applied in order, each to the result of those before it."""

    edits: Annotated[list[Edit], Meta(min_length=1, max_length=MAX_EDITS)]
    message: str | None = None


class Edited(Written):
    """`created` are the new pages and decision entries."""

    created: list[str]
    hints: list[Hint]


def apply_edits(service: Service, edits: Sequence[Edit], message: str | None = None) -> Edited:
    if not 0 < len(edits) <= MAX_EDITS:
        raise LimitExceeded(f"edits: a batch holds from 1 to {MAX_EDITS} edits, and this has {len(edits)}.")
    created: list[str] = []
    stated: dict[Triple, Period] = {}

    def prepare() -> Changes:
        with service.reading() as graph:
            editor = _Editor(Drafts(service), graph)
            for position, edit in enumerate(edits):
                try:
                    editor.apply(edit)
                except GraphsvcError as error:
                    if len(edits) > 1:
                        error.args = (f"edits[{position}]: {error} Nothing was written.",)
                    raise
        changes = editor.drafts.changes
        created.extend([slug for slug in changes if editor.drafts.stored(slug) is None] + editor.entries)
        stated.update(editor.corrections.stated)
        return changes

    written = service.write(prepare, one_line(message or "")[:_MAX_SUBJECT] or _describe(edits))
    hints: list[Hint] = []
    with suppress(GraphsvcError):  # the pages are committed, whatever has become of the index
        written.warnings += _doubts(service, stated) if stated else []
        hints = [hint for slug in created if slug == page_of(slug) for hint in similar_pages(service, slug)]
    return Edited(**msgspec.structs.asdict(written), created=created, hints=hints)


class _Editor:
    def __init__(self, drafts: Drafts, graph: Graph) -> None:
        self.drafts = drafts
        self.corrections = Corrections(drafts, graph)
        self.entries: list[str] = []

    def apply(self, edit: Edit) -> None:
        page = _page(edit)
        check_version(page, self.drafts.stored(page), edit.version)
        match edit:
            case kinds.Put():
                check_version(page, self.drafts.get(page), None, "*" if edit.create else None)
                self.drafts.put(page, edit.text.encode())
            case kinds.Delete():
                self.drafts.require(page)
                self.drafts.put(page, None)
            case kinds.RelationEdit():
                self._correct(edit, page)
            case kinds.Supersede():
                self.corrections.supersede(edit.slug, edit.by)
            case kinds.AppendDecision():
                self._decide(edit)
            case kinds.Observe():
                self._observe(edit)
            case _:
                self._change(edit)

    def _change(self, edit: kinds.AppendEvent | kinds.SetSummary | kinds.SetField | kinds.RemoveField) -> None:
        with self.drafts.editing(edit.slug) as document:
            match edit:
                case kinds.AppendEvent():
                    sections.append_event(document, _day(edit.date), required("text", edit.text), edit.source)
                case kinds.SetSummary():
                    sections.replace_summary(document, edit.text)
                case kinds.SetField():
                    fields.set_field(document, edit.key, edit.value)
                case kinds.RemoveField():
                    fields.remove_field(document, edit.key)

    def _correct(self, edit: kinds.RelationEdit, page: str) -> None:
        triple = Triple(edit.source, edit.type, edit.target)
        self.drafts.require(page)
        match edit:
            case kinds.StateRelation():
                since, until = written_date("since", edit.since), written_date("until", edit.until)
                self.corrections.state(triple, page, Period(since, until, until is not None))
            case kinds.EndRelation():
                self.corrections.end(triple, page, written_date("until", edit.until))
            case kinds.DenyRelation():
                self.corrections.deny(triple, page)
            case kinds.RetypeRelation():
                self.corrections.retype(triple, page, edit.new_type)

    def _decide(self, edit: kinds.AppendDecision) -> None:
        if self.drafts.get(edit.slug) is None:
            self.drafts.put(edit.slug, NEW_LOG)
        decision = Decision(required("title", edit.title), _day(edit.date), edit.text, edit.relations)
        entries, schema = self.drafts.extract(edit.slug).nodes[1:], self.drafts.service.config.schema
        with self.drafts.editing(edit.slug) as document:
            line, unstated = append_decision(document, entries, decision, schema)
        entry = next((node for node in self.drafts.extract(edit.slug).nodes[1:] if node.line == line), None)
        if entry is None:
            raise InvalidInput(f"{edit.slug} is not a decision log. Name one decisions.md, or title it Decision log.")
        self.entries.append(source := f"{edit.slug}#{entry.anchor}")
        for relation, targets in edit.relations.items():
            for target in targets:
                self.corrections.check(Triple(source, relation, target))
                if relation in unstated:
                    with self.drafts.editing(edit.slug) as document:
                        sections.append_statement(document, statement_line(relation, target, source=source))

    def _observe(self, edit: kinds.Observe) -> None:
        day = _day(edit.date)
        if self.drafts.get(edit.slug) is None:
            header = frontmatter({"type": "session", "date": day})
            self.drafts.put(edit.slug, "\n".join([*header, ""]).encode())
        label = f"[{category}] " if (category := one_line(edit.category).strip("[]")) else ""
        with self.drafts.editing(edit.slug) as document:
            text = label + required("text", edit.text)
            sections.append_event(document, day, text, self.drafts.service.grant.name or "")


def _page(edit: Edit) -> str:
    """The page that an edit writes on, and that its version is of."""
    if isinstance(edit, kinds.RelationEdit):
        return edit.page or page_of(edit.source)
    return page_of(edit.slug) if isinstance(edit, kinds.Supersede) else edit.slug


def _day(text: str | None) -> str:
    return written_date("date", text) or date.today().isoformat()


def _describe(edits: Sequence[Edit]) -> str:
    pages = list(dict.fromkeys(map(_page, edits)))
    actions = {str(edit.__struct_config__.tag).replace("_", " ").capitalize() for edit in edits}
    action = actions.pop() if len(actions) == 1 else "Edit"
    return f"{action}: {pages[0] if len(pages) == 1 else f'{len(pages)} pages'}"


def _doubts(service: Service, stated: dict[Triple, Period]) -> list[str]:
    """Statements that were written, but that may not have done what the caller meant."""
    doubts = []
    with service.reading() as graph:
        for triple, period in stated.items():
            if (edge := find_edge(graph, triple)) is None:
                doubts.append(f"{triple} is written but gives no edge. `graphsvc explain` on the page says why.")
            elif edge.ended and not period.ended:
                doubts.append(f"{triple} has a dated end. If it has begun again, state it with a later `since`.")
            elif triple.type not in graph.schema.relations:
                doubts.append(f"{triple.type} is not a declared relation. If it is a slip, retype the edge.")
    return doubts
