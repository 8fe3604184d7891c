"""The `graphsvc` command. Each subcommand is imported only when it is run."""

import os
import sys
from pkgutil import resolve_name

from cyclopts import App, CycloptsError

from graphsvc.errors import GraphsvcError
from graphsvc.process import tune

BAD_USE = 2

COMMANDS = {
    "serve": "serving:serve",
    "index": "indexing:index",
    "eval": "evaluate:evaluate",
    "ask": "questions:ask",
    "walk": "walking:walk",
    "schema": "questions:schema",
    "explain": "diagnostics:explain",
    "doctor": "diagnostics:doctor",
    "history": "history:history",
    "show": "history:show",
    "revert": "history:revert",
    "log": "history:log",
    "diff": "history:diff",
    "checkpoint": "history:checkpoint",
    "sync": "replication:sync",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "rename": "editing:rename",
    "edit": "editing:edit",
    "handoff": "handoffs:handoff",
    "pages": "listing:pages",
    "context": "context:context",
    "timeline": "timeline:timeline",
    "init": "setup:init",
    "catalog": "catalogue:catalog",
    "import": "importing:importers",
    "export": "export:export",
    "token": "tokens:token",
    "mcp": "mcp:mcp",
}


def build_app(*, lazy: bool = False) -> App:
    app = App("graphsvc", help="A knowledge graph over Markdown pages in git.", result_action="return_value")
    for name, function in COMMANDS.items():
        path = f"graphsvc.cli.{function}"
        app.command(path if lazy else resolve_name(path), name=name)
    return app


def run(arguments: list[str]) -> int:
    """The exit code: what the command returns, 0 for nothing, and 2 for bad use or input."""
    try:
        # The list of commands describes each from its docstring, so only a named command leaves the others unread.
        return build_app(lazy=bool(arguments) and arguments[0] in COMMANDS)(arguments, exit_on_error=False) or 0
    except CycloptsError:
        return BAD_USE
    except GraphsvcError as error:
        print(f"graphsvc: {error}", file=sys.stderr)
        return BAD_USE


def main() -> None:
    tune()
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python must not complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    sys.exit(code)
