"""A small invented vault: what `serve --demo` serves, and the pages of the bundled suite."""

from pathlib import Path

DEMO_VAULT = Path(__file__).with_name("vault")
DEMO_QUESTION = "Who founded the companies that Ines Calloway invested in?"
