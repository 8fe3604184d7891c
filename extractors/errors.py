"""Failures of extraction."""


class ExtractorError(Exception):
    """The root of this package's errors."""


class InvalidSchema(ExtractorError):
    """A type or relation is declared wrongly. The message names the key."""


class PageTooComplex(ExtractorError):
    """A page is past a stated limit. The message names the limit."""
