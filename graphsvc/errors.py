"""Failures that callers can act on. Each message names the input and the remedy."""

from http import HTTPStatus


class GraphsvcError(Exception):
    """The root of this package's errors. `status` is how HTTP reports it."""

    status = HTTPStatus.INTERNAL_SERVER_ERROR


class InvalidInput(GraphsvcError):
    status = HTTPStatus.BAD_REQUEST


class InvalidConfig(GraphsvcError):
    """`graphsvc.toml` has a mistake. The message names the key."""

    status = HTTPStatus.SERVICE_UNAVAILABLE


class NotAuthenticated(GraphsvcError):
    status = HTTPStatus.UNAUTHORIZED


class NotAllowed(GraphsvcError):
    status = HTTPStatus.FORBIDDEN


class NotFound(GraphsvcError):
    status = HTTPStatus.NOT_FOUND


class Conflict(GraphsvcError):
    """The vault is in a state that rules the request out, such as a merge in progress."""

    status = HTTPStatus.CONFLICT


class VersionMismatch(GraphsvcError):
    """The page is not the version that the caller read."""

    status = HTTPStatus.PRECONDITION_FAILED


class TooLarge(GraphsvcError):
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


class LimitExceeded(GraphsvcError):
    """A well-formed request is past a stated limit of size, nesting or time."""

    status = HTTPStatus.UNPROCESSABLE_ENTITY


class Busy(GraphsvcError):
    """Trying again in `retry_after` seconds may work."""

    status = HTTPStatus.SERVICE_UNAVAILABLE

    def __init__(self, message: str, retry_after: int = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(Busy):
    status = HTTPStatus.TOO_MANY_REQUESTS


class StorageFailure(GraphsvcError):
    """The disk or the repository refused a step. The vault holds either the old state or the new."""

    status = HTTPStatus.INSUFFICIENT_STORAGE
