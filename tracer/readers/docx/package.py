"""Parsing a docx package into the block elements of its body."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring

lazy from tracer.errors import TracerError

MAX_PART_BYTES = 20_000_000
"""The default limit on an unpacked XML part: some hundreds of pages of equations."""
_CHUNK_BYTES = 65_536
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
CORRUPTION_ERRORS = (
    zipfile.BadZipFile, zlib.error, ParseError, EOFError, LookupError, ValueError, RuntimeError,
    OSError,
)  # fmt: skip
_STYLE_PROPERTIES = ("vanish", "strike", "dstrike", "vertAlign", "rFonts")


@contextmanager
def report_corruption() -> Iterator[None]:
    """Convert the exceptions that a corrupt package causes into a TracerError."""
    try:
        yield
    except CORRUPTION_ERRORS:
        raise TracerError("word.damaged") from None


def iterate_blocks(content: bytes, max_bytes: int = MAX_PART_BYTES) -> Iterator[Element]:
    """Yield each child of the body of the docx file `content`, without namespaces."""
    with _open_package(content) as package:
        document_path = _find_document_path(package, max_bytes)
        xml = _read_part(package, document_path, max_bytes)
        styles_path = posixpath.join(posixpath.dirname(document_path), "styles.xml")
        styles = {}
        if b"rStyle" in xml and styles_path in package.namelist():
            styles = _parse_character_styles(_read_part(package, styles_path, max_bytes))
    for block in _parse_body(xml):
        strip_namespaces(block)
        for properties in list(block.iter("rPr")) if styles else ():
            _inherit_properties(properties, properties.find("rStyle"), styles)
        yield block


def read_numbering(content: bytes) -> Element:
    """Return the numbering part of the docx file `content` without namespaces. It may be empty."""
    with _open_package(content) as package:
        directory = posixpath.dirname(_find_document_path(package, MAX_PART_BYTES))
        if (path := posixpath.join(directory, "numbering.xml")) not in package.namelist():
            return Element("numbering")
        root = fromstring(_read_part(package, path, MAX_PART_BYTES))
    strip_namespaces(root)
    return root


def _open_package(content: bytes) -> zipfile.ZipFile:
    if content.startswith(_OLE_SIGNATURE):
        raise TracerError("word.old_or_locked")
    return zipfile.ZipFile(io.BytesIO(content))


def _find_document_path(package: zipfile.ZipFile, max_bytes: int) -> str:
    links = fromstring(_read_part(package, "_rels/.rels", max_bytes))
    targets = {link.get("Type", "").rpartition("/")[2]: link.get("Target") for link in links}
    return str(targets["officeDocument"]).lstrip("/")


def _parse_body(xml: bytes) -> Iterator[Element]:
    """Yield each child of the body once it is complete, without keeping the whole tree."""
    builder = TreeBuilder()
    holder = builder.start("holder", {})
    parser = XMLParser(target=builder)
    body = None
    for offset in range(0, len(xml), _CHUNK_BYTES):
        parser.feed(xml[offset : offset + _CHUNK_BYTES])
        if (body := holder.find("*/{*}body")) is not None:
            yield from body[:-1]
            del body[:-1]
    parser.close()
    if body is None:
        raise TracerError("word.damaged")
    yield from body


def _read_part(package: zipfile.ZipFile, name: str, max_bytes: int) -> bytes:
    with package.open(name) as file:
        xml = file.read(max_bytes + 1)
    if len(xml) > max_bytes:
        raise TracerError("word.too_large", most=max_bytes // 1_000_000)
    if b"<!DOCTYPE" in xml:  # Word writes none, and its entities could multiply the text.
        raise TracerError("word.damaged")
    return xml


def strip_namespaces(root: Element) -> None:
    """Use local names under `root`, since transitional and strict namespaces differ."""
    for element in root.iter():
        element.tag = _get_local_name(element.tag)
        for key, value in element.items():
            element.set(_get_local_name(key), value)


@lru_cache(maxsize=1024)
def _get_local_name(name: str) -> str:
    return name.rpartition("}")[2]


def _parse_character_styles(xml: bytes) -> dict[str, Element]:
    root = fromstring(xml)
    strip_namespaces(root)
    return {style.get("styleId", ""): style for style in root.findall("style[@type='character']")}


def _inherit_properties(
    properties: Element, reference: Element | None, styles: dict[str, Element]
) -> None:
    """Add to `properties` those it lacks from the style in `reference` and that style's bases."""
    visited_ids = set()
    while reference is not None and (style_id := reference.get("val", "")) not in visited_ids:
        if (style := styles.get(style_id)) is None:
            return
        visited_ids.add(style_id)
        for inherited in style.iterfind("rPr/*"):
            if inherited.tag in _STYLE_PROPERTIES and properties.find(inherited.tag) is None:
                properties.append(inherited)
        reference = style.find("basedOn")
