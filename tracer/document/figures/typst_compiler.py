"""The interface to the Typst compiler, which produces PDFs and rasterizes images."""

import os
import re
from collections.abc import Sequence
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any, Literal

import typst

from tracer.errors import TracerError

# Characters that need a font check: all except Latin, Vietnamese and common math symbols.
_UNCOMMON_CHARACTER = re.compile(r"[^\n -~\xa0-ſƠơƯưẠ-ỹα-ω–—‘’“”•…₀-₉→∈∏∑−√∧∨≈≠≤≥]")
_TEXT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})


def quote_string(text: str) -> str:
    """Return `text` as a Typst string literal, whose content Typst never parses as markup."""
    return f'"{text.translate(_TEXT_ESCAPES)}"'


def get_image_name(index: int) -> str:
    """Return the file name by which Typst source refers to the image at `index`."""
    return f"image-{index}"


def compile_pdf(source: str, images: Sequence[bytes] = ()) -> bytes:
    content: bytes = _compile_source(source, images, "pdf")
    # Poppler warns about this default entry. Padding with spaces preserves the byte offsets.
    return content.replace(b"/Suspects false", b" " * 15)


def compile_pngs(
    source: str, ppi: float, images: Sequence[bytes] = (), allows_missing_glyphs: bool = False
) -> list[bytes]:
    """Compile `source`, which may refer to `images`, to one PNG per page at `ppi`."""
    pages = _compile_source(source, images, "png", ppi, allows_missing_glyphs)
    return pages if isinstance(pages, list) else [pages]


def _compile_source(
    source: str,
    images: Sequence[bytes],
    format: Literal["pdf", "png"],
    ppi: float | None = None,
    allows_missing_glyphs: bool = False,
) -> Any:
    svg_sources = (image.decode(errors="ignore") for image in images if b"<svg" in image[:4096])
    fonts = _select_fonts(source + "".join(svg_sources), allows_missing_glyphs)
    # Typst cannot read outside this directory, even through a link in an SVG image.
    with TemporaryDirectory() as directory:
        for index, image in enumerate(images):
            with open(os.path.join(directory, get_image_name(index)), "wb") as file:
                file.write(image)
        compiler = typst.Compiler(source.encode(), root=directory, font_paths=fonts)
        try:
            return compiler.compile(format=format, ppi=ppi)
        except typst.TypstError as error:
            if images and re.search("image|SVG|PNG|JPEG", error.message):
                raise TracerError("pages.bad_image") from error
            raise


def _select_fonts(text: str, allows_missing_glyphs: bool) -> typst.Fonts:
    """Return fonts that cover `text`, or raise `TracerError` naming a missing character.

    Typst's bundled fonts are preferred: they load quickly and are identical on every machine.
    """
    uncommon_characters = sorted(set(_UNCOMMON_CHARACTER.findall(text)))
    for include_system in (False, True):
        missing = _find_missing_character(uncommon_characters, _load_fonts(include_system))
        if missing is None or (include_system and allows_missing_glyphs):
            return _load_fonts(include_system)
    raise TracerError("pages.no_font", character=missing, code=f"U+{ord(missing or ' '):04X}")


@cache
def _load_fonts(include_system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=include_system)


def _find_missing_character(characters: list[str], fonts: typst.Fonts) -> str | None:
    """Return the first of `characters` that `fonts` lack, or None.

    Typst normally prints a placeholder box without warning, but it fails in PDF/A mode.
    """
    if not characters:
        return None
    sample = f"#{quote_string(' '.join(characters))}".encode()
    try:
        typst.compile(sample, font_paths=fonts, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        if len(characters) == 1:
            return characters[0]
        middle = len(characters) // 2
        return _find_missing_character(characters[:middle], fonts) or _find_missing_character(
            characters[middle:], fonts
        )
    return None
