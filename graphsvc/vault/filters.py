"""Pages that git passes through a filter, such as git-crypt or LFS."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from graphsvc.errors import Conflict
from graphsvc.vault.command import run_git
from graphsvc.vault.ignore import can_match_a_page, upwards

_FILTER_RULE = re.compile(r"^[ \t]*(\S+).*\bfilter=", re.MULTILINE)


def refuse_filtered(work_tree: Path, shared_folder: Path, paths: Collection[bytes]) -> None:
    """A filter may be what encrypts a page, so committing round it could publish a secret."""
    folders = {above for folder in set(map(os.path.dirname, paths)) for above in upwards(os.fsdecode(folder))}
    files = [f"{shared_folder}/info/attributes", *(f"{work_tree}/{folder}/.gitattributes" for folder in folders)]
    rules = "\n".join(Path(file).read_text(errors="replace") for file in files if os.path.isfile(file))
    # Asking git means reading its whole index, so it is asked only if a rule could apply.
    if not any(rule.startswith(('"', "[attr]")) or can_match_a_page(rule) for rule in _FILTER_RULE.findall(rules)):
        return
    fields = run_git(work_tree, "check-attr", "-z", "--stdin", "filter", given=b"\0".join(paths)).split(b"\0")
    for path, name in zip(fields[::3], fields[2::3], strict=False):
        if name not in (b"unspecified", b"unset"):
            raise Conflict(
                f"Git passes {path.decode()} through the filter {name.decode()!r}. Edit and commit it with git."
            )
