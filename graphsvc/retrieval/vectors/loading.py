"""Getting a model's files from a folder or the hub, and loading them on a thread of their own."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from graphsvc.errors import GraphsvcError

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

TOKENIZER_FILE = "tokenizer.json"
_RETRY_SECONDS = 60
_log = logging.getLogger(__name__)
_Model = TypeVar("_Model")


class Unavailable(GraphsvcError):
    """A model cannot be used just now. The graph and the text still can."""


class ModelFiles:
    """`wanted` has the names that each file may go by, best first."""

    def __init__(self, root: Path, name: str, wanted: Sequence[Sequence[str]]) -> None:
        self.name = name
        self._folder = root / os.path.expanduser(name)
        self._wanted = wanted

    def on_disk(self) -> list[Path] | None:
        """None if they have yet to be downloaded."""
        is_local = self._folder.is_dir() or self.name.startswith((".", "/", "~"))
        folder = self._folder if is_local else self._snapshot()
        paths = []
        for names in self._wanted:
            path = next((folder / name for name in names if (folder / name).is_file()), None)
            if path is None and is_local:
                raise Unavailable(f"the folder {self.name} has no {' or '.join(names)}")
            if path is None:
                return None
            paths.append(path)
        return paths

    def download(self) -> list[Path]:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import RemoteEntryNotFoundError

        def first_of(names: Sequence[str]) -> Path:
            for name in names:
                try:
                    return Path(hf_hub_download(self.name, name))
                except RemoteEntryNotFoundError:
                    continue
            raise Unavailable(f"it has no {' or '.join(names)}")

        _log.info("Downloading the model %s.", self.name)
        return [first_of(names) for names in self._wanted]

    def _snapshot(self) -> Path:
        """Found by the hub's documented cache layout: importing its client would double the time of a cold question."""
        home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
        hub = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
        repository = hub / f"models--{self.name.replace('/', '--')}"
        head = repository / "refs" / "main"
        return repository / "snapshots" / (head.read_text("utf-8").strip() if head.is_file() else "main")


class Loader(Generic[_Model]):
    """Does nothing until it is started. After a failure it tries again, but not at once."""

    def __init__(self, files: ModelFiles, load: Callable[..., _Model]) -> None:
        self._files = files
        self._load = load
        self._changed = threading.Condition()
        self._model: _Model | None = None
        self._doing: str | None = None
        self._failure = ""
        self._retry_at = 0.0
        self._closed = False

    def start(self) -> None:
        with self._changed:
            if self._model is None and not self._doing and not self._closed and time.monotonic() >= self._retry_at:
                self._doing = "loading"
                threading.Thread(target=self._run, name="load-model", daemon=True).start()

    def get(self, patience: float | None = 0) -> _Model:
        """Waits for files on disk to load, but for a download only `patience` seconds."""
        if self._model is None:
            self.start()
            with self._changed:
                self._changed.wait_for(lambda: not self._doing or self._closed, patience)
                self._changed.wait_for(lambda: self._doing != "loading")
        if self._model is None:
            raise Unavailable(self._failure or f"the model {self._files.name} is still being downloaded")
        return self._model

    def close(self) -> None:
        """A download is left behind, but native code that is still running at exit would abort the process."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._doing != "loading")

    def _run(self) -> None:
        try:
            paths = self._files.on_disk()
            if paths is None:
                self._turn_to("downloading")
                paths = self._files.download()
                self._turn_to("loading")
            if not self._closed:
                self._model = self._load(*paths)
        except Exception as error:  # the hub client and the runtime share no base class
            cause = (str(error) or repr(error)).splitlines()[0][:200].rstrip(". ")
            self._failure = f"the model {self._files.name} cannot be had ({cause})"
            self._retry_at = time.monotonic() + _RETRY_SECONDS
        finally:
            self._turn_to(None)

    def _turn_to(self, doing: str | None) -> None:
        with self._changed:
            self._doing = doing
            self._changed.notify_all()


def load_tokenizer(path: Path, most_tokens: int) -> "CompiledTokenizer":
    """The limits in the file are whatever its author last used, so they are replaced."""
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(path)
    tokenizer.padding = None
    tokenizer.truncation = Truncation(most_tokens)
    return tokenizer.compile()
