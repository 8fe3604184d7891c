"""From a file's bytes to what the index stores, on every core when there are many files."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from itertools import islice

import msgspec
from msgspec import Struct

from extractors.errors import ExtractorError
from extractors.model import Claim, Form, Page, Stance
from extractors.schema import UNTYPED
from graphsvc.config import Config
from graphsvc.errors import InvalidInput, LimitExceeded
from graphsvc.index import claims
from graphsvc.process import cores, tune

_BATCH_FILES = 100
_BATCHES_AHEAD = 5
_MOST_WORKERS = 6
# Below this, starting workers costs more than they save.
_PARALLEL_FROM_FILES = 1500


class File(Struct, array_like=True):
    """A file that has changed. `data` is dropped once it has been turned into `page` and `claims`, or `error`."""

    slug: str
    mtime_ns: int
    size: int
    digest: str = ""
    data: bytes = b""
    page: Page | None = None
    claims: bytes = b""  # still encoded: they are not needed until every name is known
    error: str = ""


_decode_files = msgspec.msgpack.Decoder(list[File]).decode


def read_page(slug: str, data: bytes, config: Config) -> Page:
    """Extract a page as the index would, or say why that cannot be done."""
    from extractors.page import extract  # a read of a current index never needs the extractors

    try:
        page = extract(slug, data.decode("utf-8-sig"), config.schema)
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{slug}: byte {error.start} is not UTF-8. Save the page as UTF-8.") from error
    except ExtractorError as error:
        raise LimitExceeded(f"{slug}: {error}") from error
    if any(slug.startswith(folder.strip("/") + "/") for folder in config.untrusted):
        page.claims = list(filter(_is_plain_link, page.claims))
    return page


def _is_plain_link(claim: Claim) -> bool:
    return claim.relation == UNTYPED and claim.source.form is Form.SELF and claim.stance is Stance.ASSERTED


def load(files: Iterable[File], count: int, config: Config) -> Iterator[list[File]]:
    """Extract `count` files or fewer, in batches and in no set order."""
    remaining = iter(files)
    batches = iter(lambda: list(islice(remaining, _BATCH_FILES)), [])
    workers = min(cores() - 1, _MOST_WORKERS) if count >= _PARALLEL_FROM_FILES else 0
    if not workers:
        yield from (_extract(batch, config) for batch in batches)
        return
    # Unlike multiprocessing, loky neither forks a threaded server nor imports the caller's script again.
    from loky import ProcessPoolExecutor

    settings = claims.encode(config)
    with ProcessPoolExecutor(workers, timeout=30, initializer=_start_worker, initargs=(settings,)) as executor:
        running: deque[Future[bytes]] = deque()
        for batch in batches:
            while running and running[0].done():
                yield _decode_files(running.popleft().result())
            if len(running) < _BATCHES_AHEAD * workers:
                running.append(executor.submit(_work, claims.encode(batch)))
            else:  # the workers have enough to do, and this process has nothing to store
                yield _extract(batch, config)
        yield from (_decode_files(each.result()) for each in running)


def _extract(files: list[File], config: Config) -> list[File]:
    for file in files:
        if file.page is None and not file.error:
            try:
                file.page = read_page(file.slug, file.data, config)
                file.claims, file.page.claims = claims.encode(file.page.claims), []
            except Exception as error:  # even a fault of ours on one page must not stop the others
                file.error = str(error).removeprefix(f"{file.slug}: ") or repr(error)
            file.data = b""
    return files


_worker_config = Config()


def _start_worker(settings: bytes) -> None:
    global _worker_config
    tune()
    _worker_config = msgspec.msgpack.decode(settings, type=Config)


def _work(batch: bytes) -> bytes:
    return claims.encode(_extract(_decode_files(batch), _worker_config))
