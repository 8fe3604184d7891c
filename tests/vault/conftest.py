import threading
from contextlib import ExitStack

import pytest

from graphsvc.config import load_config
from graphsvc.vault import Vault


@pytest.fixture
def write(root):
    """`write({"slug": "text"})` commits through a vault that is opened afresh, as a command's would be."""

    def commit(pages, message="Write", author=None, folder=root):
        vault = Vault(folder, load_config(folder))
        with vault.locked():
            for slug in pages:
                vault.check_slug(slug)
            encoded = {slug: None if text is None else text.encode() for slug, text in pages.items()}
            return vault.commit(encoded, message, author)

    return commit


@pytest.fixture
def in_background(open_vault):
    """`in_background(job, workspace)` runs a server's job until the test ends."""
    with ExitStack() as stack:

        def start(job, workspace):
            stop = threading.Event()
            thread = threading.Thread(target=job, args=(workspace, stop))
            thread.start()
            stack.callback(thread.join)
            stack.callback(stop.set)

        yield start
