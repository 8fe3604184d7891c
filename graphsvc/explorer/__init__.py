"""The explorer: static files that call the public API from a browser."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
