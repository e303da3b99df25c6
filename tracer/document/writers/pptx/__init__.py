"""The PowerPoint writer, with placeholders, native tables and shapes, and editable equations."""

from collections.abc import Iterator, Mapping
from html import escape
from io import BytesIO
from textwrap import shorten
from typing import Any
from zipfile import ZipFile

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from tracer.document.blocks import Document
from tracer.document.figures.images import detect_media_type
from tracer.document.math.nodes import Math
from tracer.document.office import LANGUAGE_TAGS, build_archive, quote_url, read_template
from tracer.document.slides.frames import (
    EquationFrame,
    FigureFrame,
    Frame,
    PanelFrame,
    Slide,
    TableFrame,
    TextFrame,
    move_frame,
)
from tracer.document.slides.layout import lay_out_slides
from tracer.document.writers.pptx.drawings import format_drawing
from tracer.document.writers.pptx.master import (
    BODY_TYPES,
    TITLE_TYPES,
    Master,
    find_placeholder,
    load_master,
)
from tracer.document.writers.pptx.pictures import render_pictures
from tracer.document.writers.pptx.shapes import ShapeFormatter
from tracer.document.writers.pptx.text import TextFormatter
from tracer.messages import escape_controls

_MAX_FOOTER_LENGTH, _MAX_PROPERTY_LENGTH = 90, 255
_SLIDE_NUMBER_FIELD_ID = "{5D1C7A52-3B7E-4F0A-9C41-7E2A60B4D913}"


def write_pptx(document: Document) -> bytes:
    master = load_master(read_template(document.templates, "pptx"))
    slides = list(lay_out_slides(document, master.geometry))
    pictures = render_pictures([frame for slide in slides for frame in slide.frames])
    builder = _DeckBuilder(document, master, pictures)
    for number, slide in enumerate(slides, 1):
        builder.add_slide(slide, number)
    properties = master.presentation.core_properties
    properties._element.clear()  # The template's author and dates are not this deck's.
    properties.title = escape_controls(document.title)[:_MAX_PROPERTY_LENGTH]
    content = BytesIO()
    master.presentation.save(content)
    with ZipFile(content) as archive:  # python-pptx writes the current time into each entry.
        return build_archive({name: archive.read(name) for name in archive.namelist()})


class _DeckBuilder:
    def __init__(
        self, document: Document, master: Master, pictures: Mapping[Math | bytes, bytes]
    ) -> None:
        self._document, self._master, self._pictures = document, master, pictures
        self._image_parts: dict[bytes, Part] = {}
        package = master.presentation.part.package
        self._part_names = {part.partname for part in package.iter_parts()}

    def add_slide(self, slide: Slide, number: int) -> None:
        master = self._master
        body = next((frame for frame in slide.frames if isinstance(frame, TextFrame)), None)
        layout = master.content_layout if body else master.title_only_layout
        layout = master.cover_layout if slide.is_cover else layout
        page = master.presentation.slides.add_slide(layout)
        for placeholder in list(page.placeholders):
            page.shapes.element.remove(placeholder.element)
        text = TextFormatter(
            master.scale,
            LANGUAGE_TAGS[self._document.lang],
            master.cell_font,
            lambda url: page.part.relate_to(quote_url(url), RELATIONSHIP_TYPE.HYPERLINK, True),
        )
        shapes = ShapeFormatter(
            text,
            lambda image: page.part.relate_to(self._get_image_part(image), RELATIONSHIP_TYPE.IMAGE),
        )
        title_reference = _format_reference(find_placeholder(layout, TITLE_TYPES))
        body_reference = _format_reference(find_placeholder(layout, BODY_TYPES))
        parts = [
            shapes.format_placeholder("Title", title_reference, text.format_title(slide.title))
        ]
        for frame in slide.frames:
            if body and frame is body and body_reference:
                parts.append(
                    shapes.format_placeholder(
                        "Subtitle", body_reference, text.format_title(body.paragraphs)
                    )
                    if slide.is_cover
                    else shapes.format_text_frame(body, body_reference)
                )
            else:
                parts += self._format_frame(frame, shapes)
        if not slide.is_cover:
            parts += self._format_footer(layout, number, shapes)
        tree = parse_xml(f"<p:spTree {nsdecls('a', 'p', 'r')}>{''.join(parts)}</p:spTree>")
        page.shapes.element.extend(list(tree))

    def _format_frame(self, frame: Frame, shapes: ShapeFormatter) -> Iterator[str]:
        match frame:
            case TextFrame():
                yield shapes.format_text_frame(frame)
            case EquationFrame():
                yield shapes.format_equation(frame, self._pictures[frame.math])
                if frame.annotation:
                    yield shapes.format_text_frame(move_frame(frame.annotation, frame.x, frame.y))
            case TableFrame():
                yield shapes.format_table(frame)
            case PanelFrame():
                yield shapes.format_panel(frame)
            case FigureFrame(image=image):
                if isinstance(image, bytes):
                    identity = shapes.format_identity("Picture", frame.alt)
                    yield shapes.format_picture(identity, frame, self._pictures[image])
                else:
                    yield format_drawing(frame, image, shapes)
            case _:
                raise TypeError(frame)

    def _format_footer(self, layout: Any, number: int, shapes: ShapeFormatter) -> Iterator[str]:
        """Yield the footer and the slide number, if `layout` has placeholders for them."""
        if footer := find_placeholder(layout, (PP_PLACEHOLDER.FOOTER,)):
            max_length = _MAX_FOOTER_LENGTH * footer.width // self._master.presentation.slide_width
            title = shorten(self._document.title, max(max_length, 20), placeholder="…")
            run = (
                f"<a:r><a:t>{escape(escape_controls(footer.text_frame.text or title))}</a:t></a:r>"
            )
            yield shapes.format_placeholder(
                "Footer", _format_reference(footer), f"<a:p>{run}</a:p>"
            )
        if placeholder := find_placeholder(layout, (PP_PLACEHOLDER.SLIDE_NUMBER,)):
            field = (
                f'<a:fld id="{_SLIDE_NUMBER_FIELD_ID}" type="slidenum"><a:t>{number}</a:t></a:fld>'
            )
            reference = _format_reference(placeholder)
            yield shapes.format_placeholder("Slide Number", reference, f"<a:p>{field}</a:p>")

    def _get_image_part(self, image: bytes) -> Part:
        """Return the part for `image`. python-pptx's own lookup scans the whole package."""
        if image not in self._image_parts:
            media_type = detect_media_type(image)
            name = f"{len(self._image_parts) + 1}.{media_type.removeprefix('image/')}"
            # The template may itself be a deck that was written here.
            while f"/ppt/media/picture{name}" in self._part_names:
                name = f"0{name}"
            package = self._master.presentation.part.package
            uri = PackURI(f"/ppt/media/picture{name}")
            self._image_parts[image] = Part(uri, media_type, package, image)
        return self._image_parts[image]


def _format_reference(placeholder: Any) -> str:
    """Return the element that links a shape to the layout's `placeholder`, or "" for None."""
    if placeholder is None:
        return ""
    attributes = placeholder.element.ph.attrib
    pairs = (
        f' {name}="{escape(attributes[name])}"' for name in ("type", "idx") if name in attributes
    )
    return f"<p:ph{''.join(pairs)}/>"
