"""The presentation that a deck starts from: the built-in one, or a template without its slides."""

import os
from io import BytesIO
from typing import Any, NamedTuple

from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE

from tracer import resources
from tracer.document.office import Template, build_archive, report_damage
from tracer.document.slides.frames import DEFAULT_GEOMETRY, SLIDE_HEIGHT, Frame, Geometry
from tracer.document.writers.pptx.text import EMU_PER_POINT
from tracer.errors import TracerError

TITLE_TYPES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
BODY_TYPES = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.SUBTITLE)
_MARGIN_TYPES = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
_TITLE_INSETS = (7.2, 3.6)
"""PowerPoint's default horizontal and vertical inset, in points."""
_MIN_BODY_WIDTH, _MIN_BODY_HEIGHT = 400, 220
# The fonts that every system has, or replaces by one of the same widths, with their widths relative
# to Times New Roman. Any other may be replaced by one as wide as DejaVu Sans.
_PORTABLE_FONT_SCALES = {"Times New Roman": 1.0, "Arial": 1.16}
_FALLBACK_FONT_SCALE = 1.35


class Master(NamedTuple):
    """A presentation without slides, and the slide layouts that a deck uses."""

    presentation: Any
    cover_layout: Any
    content_layout: Any
    title_only_layout: Any
    scale: float
    """The points on a slide per point of the slide layout."""
    geometry: Geometry
    cell_font: str = ""
    """The font of tables and figures, whose text has no room to grow; or "" for the theme's."""


def load_master(template: Template | None) -> Master:
    """Return the master of `template`, or the built-in one for None."""
    if template is None:
        presentation: Any = Presentation(os.path.join(resources.TEMPLATE_DIRECTORY, "powerpoint"))
        cover_layout, content_layout, title_only_layout = presentation.slide_layouts
        return Master(
            presentation, cover_layout, content_layout, title_only_layout, 1, DEFAULT_GEOMETRY
        )
    with report_damage(template):
        presentation = Presentation(BytesIO(build_archive(template.parts)))
        _remove_slides(presentation)
        return _select_layouts(presentation, template)


def find_placeholder(layout: Any, types: tuple[PP_PLACEHOLDER, ...]) -> Any:
    """Return the first placeholder of `layout` that has one of `types`, or None."""
    matches = (shape for shape in layout.placeholders if shape.placeholder_format.type in types)
    return next(matches, None)


def _remove_slides(presentation: Any) -> None:
    """Remove the slides of `presentation`, with the sections and the preview that show them."""
    for element in presentation.element.xpath(
        "p:sldIdLst/* | p:custShowLst | p:extLst/*[*[local-name()='sectionLst']]"
    ):
        element.getparent().remove(element)
    for owner in (presentation.part.package, *presentation.part.package.iter_parts()):
        for relation_id, relation in list(owner._rels.items()):
            if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
                owner._rels.pop(relation_id)
            elif relation.reltype == RELATIONSHIP_TYPE.SLIDE:
                owner._rels.pop(relation_id)
                for link in _find_references(owner, relation_id):
                    link.getparent().remove(link)


def _find_references(part: Any, relation_id: str) -> list[Any]:
    element = getattr(part, "_element", None)
    return [] if element is None else element.xpath(f'//*[@r:id="{relation_id}"]')


def _select_layouts(presentation: Any, template: Template) -> Master:
    scale = presentation.slide_height / EMU_PER_POINT / SLIDE_HEIGHT

    def get_frame(shape: Any, insets: tuple[float, float] = (0, 0)) -> Frame:
        x, y, width, height = (
            (length or 0) / EMU_PER_POINT / scale
            for length in (shape.left, shape.top, shape.width, shape.height)
        )
        dx, dy = (inset / scale for inset in insets)
        return Frame(x + dx, y + dy, max(1, width - 2 * dx), max(1, height - 2 * dy))

    def count_content_placeholders(layout: Any) -> int:
        types = (shape.placeholder_format.type for shape in layout.placeholders)
        return sum(placeholder_type not in _MARGIN_TYPES for placeholder_type in types)

    def is_content_layout(layout: Any) -> bool:
        body = find_placeholder(layout, (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY))
        frame = get_frame(body) if body else Frame(0, 0, 0, 0)
        return frame.width >= _MIN_BODY_WIDTH and frame.height >= _MIN_BODY_HEIGHT

    layouts = [
        layout
        for master in presentation.slide_masters
        for layout in master.slide_layouts
        if find_placeholder(layout, TITLE_TYPES)
    ]
    content_layout = min(
        filter(is_content_layout, layouts),
        key=lambda layout: (
            layout.element.get("type") != "obj",
            count_content_placeholders(layout),
        ),
        default=None,
    )
    if content_layout is None:
        raise TracerError("pages.template_no_layout", path=template.path)
    title = get_frame(find_placeholder(content_layout, TITLE_TYPES), _TITLE_INSETS)
    covers = (
        layout for layout in layouts if find_placeholder(layout, (PP_PLACEHOLDER.CENTER_TITLE,))
    )
    cover_layout = next(covers, content_layout)
    # A layout whose title is elsewhere may have artwork where the content would be.
    title_only_layouts = (
        layout
        for layout in layouts
        if layout.element.get("type") == "titleOnly"
        and get_frame(find_placeholder(layout, TITLE_TYPES), _TITLE_INSETS) == title
    )
    body = get_frame(find_placeholder(content_layout, BODY_TYPES))
    subtitle = find_placeholder(cover_layout, BODY_TYPES)
    fonts = _list_fonts(content_layout.slide_master)
    cell_font = "Times New Roman" if fonts == {"Times New Roman"} else "Arial"
    text_scales = (_PORTABLE_FONT_SCALES.get(font, _FALLBACK_FONT_SCALE) for font in fonts)
    geometry = Geometry(
        title,
        body,
        get_frame(find_placeholder(cover_layout, TITLE_TYPES), _TITLE_INSETS),
        get_frame(subtitle, _TITLE_INSETS) if subtitle else body,
        max(text_scales, default=_FALLBACK_FONT_SCALE),
        _PORTABLE_FONT_SCALES[cell_font],
    )
    title_only_layout = next(title_only_layouts, content_layout)
    return Master(
        presentation, cover_layout, content_layout, title_only_layout, scale, geometry, cell_font
    )


def _list_fonts(slide_master: Any) -> set[str]:
    """Return the fonts that `slide_master` and its theme give to text."""
    theme_part = slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = etree.fromstring(theme_part.blob, etree.XMLParser(resolve_entities=False))
    fonts = [
        *(font.get("typeface") for font in theme.iterfind(".//{*}fontScheme/*/{*}latin")),
        *slide_master.element.xpath("p:txStyles/*/a:lvl1pPr/a:defRPr/a:latin/@typeface"),
    ]
    return {font for font in fonts if not font.startswith("+")}
