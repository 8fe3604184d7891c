"""Claims that a page makes by its structure: fields, labels, lists, tables, statement lines and record statuses."""
