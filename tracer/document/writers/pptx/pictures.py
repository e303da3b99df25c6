"""The PNG files of a deck: users' SVG images, and equations for programs that cannot show them."""

from collections.abc import Iterable, Sequence

from tracer import resources
from tracer.document.figures.images import detect_media_type
from tracer.document.figures.raster import rasterize_images
from tracer.document.figures.typst_compiler import compile_pngs
from tracer.document.math.nodes import Math
from tracer.document.math.typst import format_display_line
from tracer.document.slides.frames import EquationFrame, FigureFrame, Frame
from tracer.document.slides.metrics import measure_math

_EQUATION_PIXELS_PER_EM = 40


def render_pictures(frames: Sequence[Frame]) -> dict[Math | bytes, bytes]:
    """Return a PNG or JPEG file for each formula and each image file in `frames`."""
    formulas = dict.fromkeys(frame.math for frame in frames if isinstance(frame, EquationFrame))
    images = {
        frame.image: frame.image
        for frame in frames
        if isinstance(frame, FigureFrame) and isinstance(frame.image, bytes)
    }
    vector_images = [image for image in images if detect_media_type(image) == "image/svg+xml"]
    pictures: dict[Math | bytes, bytes] = {}
    pictures.update(images.items())
    pictures.update(zip(vector_images, rasterize_images(vector_images), strict=True))
    pictures.update(zip(formulas, _render_formulas(formulas) if formulas else (), strict=True))
    return pictures


def _render_formulas(formulas: Iterable[Math]) -> list[bytes]:
    pages = (
        f"#formula-page({max(extent.width, 0.1):.2f}em,{extent.height:.2f}em,"
        f"{format_display_line(formula)})"
        for formula in formulas
        for extent in [measure_math(formula)]
    )
    source = (
        resources.read_template_text("pages/blocks.typ")
        + resources.read_template_text("pages/formula.typ")
        + "\n".join(pages)
    )
    # At a font size of 10 pt. PowerPoint has its own fonts, so a missing glyph is no error.
    return compile_pngs(source, 7.2 * _EQUATION_PIXELS_PER_EM, allows_missing_glyphs=True)
