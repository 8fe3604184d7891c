"""`graphsvc catalog`."""

from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, VaultOption, open_service, print_json, say
from graphsvc.cli.setup import print_files
from graphsvc.service.catalogue import catalogue, write_catalogue


def catalog(
    *,
    only_print: Annotated[bool, Parameter(name="--print", negative=(), help="Print the catalogue instead.")] = False,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """Write the catalogue as index.md and the operation log as log.md, unless those are your own files."""
    with open_service(vault) as service:
        if only_print:
            say(catalogue(service).removesuffix("\n"))
            return
        done = write_catalogue(service)
    if json:
        print_json(done)
    elif done.written or done.kept:
        print_files(done.written, done.kept, "graphsvc did not write it. Move it to have one generated")
    else:
        say("index.md and log.md are up to date.")
