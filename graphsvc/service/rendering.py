"""Markdown as a tree of a few harmless elements. Whatever a page holds, no HTML comes of it."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from extractors.links import destination_ref, wikilink_ref
from extractors.markdown import PIPE, events, readable
from extractors.model import Ref

_MAX_DEPTH = 24
_WEB = ("http://", "https://", "mailto:")
_BLOCKS = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "HtmlBlock": "html",
    "Item": "li",
    "Table": "table",
    "TableHead": "thead",
    "TableRow": "tr",
    "FootnoteDefinition": "aside",
}
_INLINE = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del", "TableCell": "td"}

Resolve = Callable[[Ref], str | None]


class Element(Struct, omit_defaults=True):
    """`tag` is an HTML name, or `page` (a link to `slug`), `wanted` (a link to no page) or `image` (its alt text)."""

    tag: str
    children: "list[Element | str]" = []
    line: int | None = None  # of a block
    slug: str | None = None
    href: str | None = None  # of an `a`: always http, https or mailto
    start: int | None = None  # of an `ol`


def render(markdown: str, resolve: Resolve, first_line: int = 1) -> list[Element | str]:
    text = readable(markdown)
    data, line, counted = text.encode(), first_line, 0
    holders = [Element("")]
    for event, span in events(text):
        name, value = _parts(event)
        if name == "End":
            _finish(holders.pop(), holders[-1])
        elif name != "Start":
            holders[-1].children += _leaf(name, value)
        elif len(holders) > _MAX_DEPTH:
            holders.append(holders[-1])
        else:
            if span["start"] > counted:
                line, counted = line + data.count(b"\n", counted, span["start"]), span["start"]
            holders.append(_open(*_parts(value), line, resolve))
    return holders[0].children


def _parts(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _open(name: str, detail: Any, line: int, resolve: Resolve) -> Element:
    if name in ("Link", "Image"):
        return _link(detail, name == "Image", resolve)
    if name == "Heading":
        return Element(detail["level"].lower(), line=line)
    if name == "List":
        return Element("ul") if detail is None else Element("ol", start=detail)
    return Element(_BLOCKS[name], line=line) if name in _BLOCKS else Element(_INLINE.get(name, "span"))


def _link(link: dict[str, Any], is_image: bool, resolve: Resolve) -> Element:
    is_wikilink = isinstance(link["link_type"], dict)
    address = link["dest_url"].partition(PIPE)[0]
    if link["link_type"] == "Email":
        address = f"mailto:{address}"
    ref = wikilink_ref(address) if is_wikilink else destination_ref(address)
    if is_image and not (is_wikilink and ref):
        return Element("image")
    if ref and (ref.name or ref.anchor) and (slug := resolve(ref)):
        return Element("page", slug=slug)
    if address.lower().startswith(_WEB):
        return Element("a", href=address)
    return Element("wanted" if ref else "span")


def _finish(element: Element, holder: Element) -> None:
    if element is holder:
        return
    if element.tag in ("page", "wanted", "image", "a", "span") and len(element.children) == 1:
        (label,) = element.children
        element.children = [label.partition(PIPE)[2] or label] if isinstance(label, str) else [label]
    element.children = [child.replace(PIPE, "|") if isinstance(child, str) else child for child in element.children]
    if element.tag == "html":
        if _is_comment("".join(map(str, element.children))):
            return
        element.tag = "pre"
    holder.children.append(element)


def _leaf(name: str, value: Any) -> list[Element | str]:
    match name:
        case "Code":
            return [Element("code", [value.replace(PIPE, "|")])]
        case "SoftBreak" | "HardBreak":
            return [" " if name == "SoftBreak" else Element("br")]
        case "Rule":
            return [Element("hr")]
        case "TaskListMarker":
            return ["☑ " if value else "☐ "]
        case "FootnoteReference":
            return [Element("sup", [value])]
    return [] if name == "InlineHtml" and _is_comment(value) else [value]


def _is_comment(html: str) -> bool:
    return html.startswith("<!--") and html.find("-->") == len(html.rstrip()) - len("-->")
