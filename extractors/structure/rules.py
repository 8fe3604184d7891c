"""The names under which structured rules show in evidence. `examples.toml` has what each must and must not match."""

from enum import StrEnum


class Rule(StrEnum):
    LINK = "link"
    FRONTMATTER = "frontmatter"
    INLINE_FIELD = "inline-field"
    LABEL_LINE = "label-line"
    LIST = "list"
    TABLE = "table"
    STATEMENT = "statement"
    RECORD_STATUS = "record-status"
    ENTRY = "entry"
    MEETING_TITLE = "meeting-title"
    MEETING_FOCUS = "meeting-focus"
