"""The words of `wording.toml`, checked."""

from pathlib import Path

import msgspec
from msgspec import Struct

_ByRelation = dict[str, tuple[str, ...]]


class RecordWording(Struct, frozen=True, forbid_unknown_fields=True):
    active: str
    passive: str
    plain_active: str
    plain_passive: str
    by_this: str = ""


class Subjects(Struct, frozen=True, forbid_unknown_fields=True):
    relation: str
    types: tuple[str, ...]


class TenureFields(Struct, frozen=True, forbid_unknown_fields=True):
    relation: str
    since_keys: tuple[str, ...]
    until_keys: tuple[str, ...]
    ended_statuses: frozenset[str]
    ended_with: frozenset[str]


class Wording(Struct, frozen=True, forbid_unknown_fields=True):
    neutral: frozenset[str]
    ending: frozenset[str]
    detail_columns: frozenset[str]
    since_columns: frozenset[str]
    until_columns: frozenset[str]
    name_columns: frozenset[str]
    entry_columns: tuple[str, ...]
    work_items: frozenset[str]
    past_keys: frozenset[str]
    timeline_headings: frozenset[str]
    relation_headings: frozenset[str]
    field_groups: frozenset[str]
    not_decided_here: frozenset[str]
    replaced_statuses: frozenset[str]
    record_stems: tuple[str, ...]
    tenure: TenureFields
    void_statuses: _ByRelation
    field_only: _ByRelation
    denying: _ByRelation
    withholding: _ByRelation
    typed_keys: _ByRelation
    typed_inverse_keys: _ByRelation
    records: dict[str, RecordWording]
    subjects: Subjects


WORDING = msgspec.toml.decode(Path(__file__).with_name("wording.toml").read_bytes(), type=Wording)
