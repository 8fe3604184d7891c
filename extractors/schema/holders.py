"""Which pages hold entries that are placed in them, as a meeting holds its decisions."""

from extractors.schema import Schema


def entry_holders(schema: Schema) -> set[str]:
    return {kind for relation in schema.relations.values() if relation.places_entries for kind in relation.targets}
