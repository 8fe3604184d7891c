"""Texts to vectors, through an OpenAI-compatible endpoint."""

import os
import time
from collections.abc import Sequence

import httpx
import msgspec
import numpy as np
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from graphsvc.retrieval.vectors.encoder import Floats, unit
from graphsvc.retrieval.vectors.loading import Unavailable

URL_VARIABLE = "GRAPHSVC_EMBEDDING_URL"
KEY_VARIABLE = "GRAPHSVC_EMBEDDING_KEY"
_ATTEMPTS, _URGENT_ATTEMPTS = 5, 2
_TIMEOUT, _URGENT_TIMEOUT = 60, 3
_LONGEST_WAIT, _URGENT_WAIT = 30, 0.25
_REST_SECONDS = 10  # after a failure, so that an outage does not slow every question
_backoff = wait_random_exponential(0.25, max=_LONGEST_WAIT)


class _Embedding(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Reply(msgspec.Struct):
    data: list[_Embedding]


class EndpointEncoder:
    """`graphsvc.toml` may have come with a clone, so by itself it chooses neither a secret nor where anything goes."""

    batch = 32

    def __init__(self, url: str, model: str) -> None:
        url = url.rstrip("/")
        if os.environ.get(URL_VARIABLE, "").strip().rstrip("/") != url:
            raise Unavailable(
                f"embedding.url is not approved. To send pages and questions there, set {URL_VARIABLE} to that address"
            )
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise Unavailable(f"{KEY_VARIABLE} holds characters that no key has")
        self._client = httpx.Client(headers={"Authorization": f"Bearer {key}"} if key else {}, follow_redirects=False)
        self._url = f"{url.removesuffix('/embeddings')}/embeddings"
        self._model = model
        self._failure, self._resting_until = "", 0.0
        self.identity = f"{url} {model}"

    def encode(self, texts: Sequence[str], *, urgent: bool) -> Floats:
        if urgent and time.monotonic() < self._resting_until:
            raise Unavailable(self._failure)
        retrying = Retrying(
            retry=retry_if_exception(_is_passing),
            stop=stop_after_attempt(_URGENT_ATTEMPTS if urgent else _ATTEMPTS),
            wait=lambda state: min(_delay(state), _URGENT_WAIT if urgent else _LONGEST_WAIT),
            reraise=True,
        )
        batches = [texts[start : start + self.batch] for start in range(0, len(texts), self.batch)]
        try:
            return unit(np.concatenate([retrying(self._request, batch, urgent) for batch in batches]))
        except (httpx.HTTPError, httpx.InvalidURL, msgspec.DecodeError, ValueError) as error:
            self._failure = f"the embedding endpoint {_cause(error)}"
            self._resting_until = time.monotonic() + _REST_SECONDS
            raise Unavailable(self._failure) from None

    def _request(self, texts: Sequence[str], urgent: bool) -> Floats:
        body = {"model": self._model, "input": list(texts), "encoding_format": "float"}
        response = self._client.post(self._url, json=body, timeout=_URGENT_TIMEOUT if urgent else _TIMEOUT)
        data = msgspec.json.decode(response.raise_for_status().content, type=_Reply).data
        vectors = np.array([each.embedding for each in sorted(data, key=lambda each: each.index)], np.float32)
        if len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise ValueError
        return vectors


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code == httpx.codes.TOO_MANY_REQUESTS or error.response.is_server_error
    return isinstance(error, httpx.TransportError)


def _delay(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, httpx.HTTPStatusError) else ""
    return float(asked) if asked.isdecimal() else _backoff(state)


def _cause(error: Exception) -> str:
    """Callers see this, so it quotes neither the reply nor the address: either may hold the key."""
    if isinstance(error, httpx.HTTPStatusError):
        status = error.response.status_code
        remedy = {401: KEY_VARIABLE, 403: KEY_VARIABLE, 400: "embedding.model", 404: "embedding.url and model"}
        return f"answered {status}" + (f". Check {remedy[status]}" if status in remedy else "")
    if isinstance(error, httpx.HTTPError | httpx.InvalidURL):
        return f"cannot be reached ({type(error).__name__})"
    return "did not give one vector for each text"
