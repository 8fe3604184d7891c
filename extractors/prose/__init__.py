"""Typed claims from running text, by a small grammar that the schema's phrases drive.

A sentence that passes `screening` goes through `tokens`, `chunks`, `tagging` and `clauses`. `finder` then applies
`rules.toml` at each cue, `referents` says whom the ends mean, and `stance` and `tenure` whether and when it holds.
"""

from extractors.prose.reading import PRESENCE_RULE, prose_claims

__all__ = ["PRESENCE_RULE", "prose_claims"]
