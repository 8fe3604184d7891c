"""The text of a commit, and of the line that git's reflog keeps about it."""

import re
import time
from collections.abc import Iterable

COMMITTER = "graphsvc"
KEEPS_EDITS = "Keep edits made outside graphsvc"


def commit_text(tree: str, parents: Iterable[str | None], message: str, name: str, email: str) -> bytes:
    lines = [f"tree {tree}", *(f"parent {parent}" for parent in parents if parent)]
    lines += [f"author {_signature(name, email)}", f"committer {_signature(COMMITTER, '')}"]
    return "\n".join([*lines, "", message.replace("\0", "").strip(), ""]).encode(errors="replace")


def reflog_line(old: str | None, new: str, message: str) -> bytes:
    subject = " ".join(message.strip().partition("\n")[0].split())
    return f"{old or '0' * 40} {new} {_signature(COMMITTER, '')}\tcommit: {subject}\n".encode(errors="replace")


def _signature(name: str, email: str) -> str:
    name, email = (re.sub(r"[<>\x00-\x1f]", " ", text).strip() for text in (name, email))
    return f"{name or COMMITTER} <{email}> {int(time.time())} {time.strftime('%z')}"
