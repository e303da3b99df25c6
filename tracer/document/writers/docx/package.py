"""The ZIP package of a Word file, with the images, links and lists that its body refers to."""

from html import escape
from itertools import count

from tracer import resources
from tracer.document.blocks import Document
from tracer.document.figures.drawing import Drawing
from tracer.document.figures.images import detect_media_type
from tracer.document.office import LANGUAGE_TAGS, build_archive, quote_url
from tracer.messages import escape_controls
lazy from tracer.document.figures.raster import rasterize_images

_RELATION_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_BULLETS = "•–·"
LIST_LEVEL_COUNT = 9


class Package:
    def __init__(self) -> None:
        self._image_ids: dict[Drawing | bytes, int] = {}
        self._link_ids: dict[str, int] = {}
        self._lists: list[tuple[int, int | None]] = []
        self._drawing_ids = count(1)

    def add_image(self, image: Drawing | bytes) -> tuple[str, int]:
        """Register `image`. Return its relationship id and a unique id for this occurrence."""
        return (
            f"picture{self._image_ids.setdefault(image, len(self._image_ids))}",
            next(self._drawing_ids),
        )

    def add_link(self, url: str) -> str:
        return f"link{self._link_ids.setdefault(url, len(self._link_ids))}"

    def add_numbering(self, level: int, start: int | None) -> int:
        """Register a list at `level` with its own counter from `start`. Return its numbering id."""
        self._lists.append((level, start))
        return len(self._lists)

    def build_archive(self, document: Document, body: str) -> bytes:
        media = self._build_media_parts()
        placeholders = {
            "body": body,
            "title": escape(escape_controls(document.title)),
            "footer": escape(escape_controls(document.footer and f"{document.footer} · ")),
            "lang": LANGUAGE_TAGS[document.lang],
            "relations": self._format_relations(list(media)),
            "numbering": self._format_numbering(),
        }
        parts = {
            path: resources.read_template_text(f"word/{name}.xml").format_map(placeholders).encode()
            for path, name in (
                ("[Content_Types].xml", "types"),
                ("_rels/.rels", "contents"),
                ("docProps/core.xml", "properties"),
                ("word/_rels/document.xml.rels", "relations"),
                *(
                    (f"word/{name}.xml", name)
                    for name in ("document", "styles", "numbering", "settings", "footer")
                ),
            )
        }
        return build_archive(parts | {f"word/{name}": image for name, image in media.items()})

    def _build_media_parts(self) -> dict[str, bytes]:
        vector_images = [
            source
            for source in self._image_ids
            if isinstance(source, Drawing) or detect_media_type(source) == "image/svg+xml"
        ]
        # The condition avoids importing Typst when there is nothing to rasterize.
        rasters = (
            dict(zip(vector_images, rasterize_images(vector_images), strict=True))
            if vector_images
            else {}
        )
        media = {}
        for original, number in self._image_ids.items():
            image = rasters.get(original, original)
            assert isinstance(image, bytes)
            media[f"media/picture{number}.{detect_media_type(image).removeprefix('image/')}"] = (
                image
            )
        return media

    def _format_relations(self, media: list[str]) -> str:
        images = (
            f'<Relationship Id="picture{number}" Type="{_RELATION_NAMESPACE}/image" '
            f'Target="{path}"/>'
            for number, path in enumerate(media)
        )
        links = (
            f'<Relationship Id="link{number}" Type="{_RELATION_NAMESPACE}/hyperlink" '
            f'Target="{escape(quote_url(url))}" TargetMode="External"/>'
            for url, number in self._link_ids.items()
        )
        return "".join((*images, *links))

    def _format_numbering(self) -> str:
        definitions = (
            f'<w:abstractNum w:abstractNumId="{int(is_numbered)}">'
            + "".join(_format_list_level(level, is_numbered) for level in range(LIST_LEVEL_COUNT))
            + "</w:abstractNum>"
            for is_numbered in (False, True)
        )
        lists = (
            f'<w:num w:numId="{number}"><w:abstractNumId w:val="{int(start is not None)}"/>'
            f'<w:lvlOverride w:ilvl="{level}">'
            f'<w:startOverride w:val="{1 if start is None else start}"/></w:lvlOverride></w:num>'
            for number, (level, start) in enumerate(self._lists, 1)
        )
        return "".join((*definitions, *lists))


def _format_list_level(level: int, is_numbered: bool) -> str:
    number_format = "decimal" if is_numbered else "bullet"
    marker = f"%{level + 1}." if is_numbered else _BULLETS[level % len(_BULLETS)]
    return (
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{number_format}"/>'
        f'<w:lvlText w:val="{marker}"/><w:lvlJc w:val="left"/>'
        f'<w:pPr><w:ind w:left="{360 * (level + 1)}" w:hanging="360"/></w:pPr></w:lvl>'
    )
