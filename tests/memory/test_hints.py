"""Creating a page that looks like an existing one."""

import pytest

from graphsvc.service.edit_kinds import Put
from graphsvc.service.edits import apply_edits

PAGES = {
    "people/mirela-dask.md": "---\naliases: [Mimi]\n---\n# Mirela Dask\n",
    "orgs/brume.md": "# Brume Analytics Ltd\n",
    "meetings/2025-03-04-standup.md": "",
    "docs/a/README.md": "",
}


@pytest.mark.parametrize(
    ("slug", "text", "like"),
    [
        ("contacts/Mirela Dask", "", ["people/mirela-dask"]),
        ("people/md", "# Dask, Mirela", ["people/mirela-dask"]),
        ("people/mirella-dask", "", ["people/mirela-dask"]),
        ("inbox/mimi", "", ["people/mirela-dask"]),
        ("orgs/brume-analytics", "", ["orgs/brume"]),
        ("people/mirela-okoye", "", []),
        ("people/brume", "", []),
        ("meetings/2025-03-05-standup", "", []),
        ("docs/b/README", "", []),
    ],
)
def test_hints(open_vault, slug, text, like):
    assert [hint.slug for hint in apply_edits(open_vault(PAGES), [Put(slug, text)]).hints] == like


def test_a_hint_names_no_hidden_page(open_vault, scoped):
    assert apply_edits(scoped(open_vault(PAGES), "inbox"), [Put("inbox/mirela-dask", "")]).hints == []
