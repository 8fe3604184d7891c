"""From a link's destination, as written, to the reference that the index resolves."""

import re
from functools import lru_cache
from urllib.parse import unquote

from extractors.model import Form, Ref
from extractors.numbers import path_number

_SCHEME = re.compile(r"[a-z][a-z0-9+.\-]*:|//", re.IGNORECASE)
_PAGE_SUFFIX = re.compile(r"\.(?:md|markdown|mdx)$", re.IGNORECASE)
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|ico|tiff?|heic|pdf|mp[34]|m4a|wav|ogg|flac|mov|webm|mkv|avi|zip|gz|tar|csv|tsv"
    r"|xlsx?|docx?|pptx?|odt|ods|canvas|base|excalidraw|drawio|puml|json|ya?ml|toml|xml|txt|ipynb|epub)$",
    re.IGNORECASE,
)
# `Node.js` is a fair name for a page, so these mark a file only at the end of a Markdown link.
_SOURCE_FILE = re.compile(r"\.(?:py|[jt]sx?|go|rs|java|rb|sh|c|h|cpp|hs|sol|sql|tf|css|proto|lock|cfg|ini)$")
_DISCUSSION = re.compile(r"/(?:pulls?|issues|merge_requests|discussions|commit|t)/")
_UNNUMBERED_RECORD = re.compile(r"/\d{8}-[^/]+/?$|[/_-](?:decisions|adrs?|rfcs|proposals)/[^/]+[-_ ][^/]+\.md$", re.I)
LONGEST_NAME = 500
ELSEWHERE = Ref(Form.URL)  # an address that stands for no page


@lru_cache(maxsize=1 << 14)
def wikilink_ref(target: str) -> Ref | None:
    """`a/b.md#Part` of `[[a/b.md#Part|label]]`. An attachment gives None."""
    name, _, anchor = target.partition("#")
    name = name.strip()
    if "://" in name:
        return destination_ref(target.strip())
    if len(name) > LONGEST_NAME or not (name or anchor) or _ATTACHMENT.search(name):
        return None
    return Ref(Form.WIKILINK, _PAGE_SUFFIX.sub("", unquote(name)), anchor.rstrip())


@lru_cache(maxsize=1 << 14)
def destination_ref(destination: str) -> Ref | None:
    """The destination of `[label](a/b.md)`. Attachments and other schemes than HTTP give None."""
    if len(destination) > LONGEST_NAME:
        return None
    address, _, anchor = destination.partition("#")
    is_url = _SCHEME.match(address)
    if is_url and not address.lower().startswith(("http://", "https://")):
        return None
    name = unquote(address.partition("?")[0]).strip()
    if _ATTACHMENT.search(name) or _SOURCE_FILE.search(name) or not (name or anchor):
        return None
    if is_url and (_DISCUSSION.search(name) or not (path_number(name) or _UNNUMBERED_RECORD.search(name))):
        return ELSEWHERE  # only a record's name is distinctive enough to be recognised in an address
    return Ref(Form.URL if is_url else Form.PATH, _PAGE_SUFFIX.sub("", name), unquote(anchor))
