"""PresentationML for the shapes of one slide: placeholders, text, tables, equations, pictures."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import count

from tracer.document.figures.drawing import PALETTE
from tracer.document.math.omml import format_drawing_omml
from tracer.document.math.plain import format_plain_math
from tracer.document.slides.frames import (
    CELL_PADDING,
    RULE_COLOR,
    Cell,
    EquationFrame,
    Frame,
    PanelFrame,
    TableFrame,
    TextFrame,
)
from tracer.document.writers.pptx.text import TextFormatter, format_body_properties, format_fill
from tracer.messages import escape_controls

RECTANGLE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
ALIGNMENTS = {"l": "l", "c": "ctr", "r": "r"}
_TABLE_URI = "http://schemas.openxmlformats.org/drawingml/2006/table"
_EQUATION_NAMESPACES = (
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
_CELL_BORDERS = "".join(
    f'<a:ln{side} w="9525">{format_fill(RULE_COLOR)}</a:ln{side}>' for side in "LRTB"
)


class ShapeFormatter:
    """A formatter for one slide. `add_image` returns the relationship id of an image file."""

    def __init__(self, text: TextFormatter, add_image: Callable[[bytes], str]) -> None:
        self.text, self._add_image = text, add_image
        self._shape_ids = count(2)

    def create_id(self) -> int:
        return next(self._shape_ids)

    def format_identity(self, name: str, alt: str = "", shape_id: int = 0) -> str:
        shape_id = shape_id or self.create_id()
        description = f' descr="{escape(escape_controls(alt))}"' if alt else ""
        return f'<p:cNvPr id="{shape_id}" name="{name} {shape_id}"{description}/>'

    def format_bounds(self, frame: Frame, prefix: str = "") -> str:
        """Return the offset and extent of `frame`, or with `prefix` "ch" a group's child space."""
        x, y, width, height = map(
            self.text.convert_to_emu, (frame.x, frame.y, frame.width, frame.height)
        )
        offset, extent = ("chOff", "chExt") if prefix else ("off", "ext")
        return f'<a:{offset} x="{x}" y="{y}"/><a:{extent} cx="{width}" cy="{height}"/>'

    def format_shape(
        self,
        identity: str,
        frame: Frame,
        appearance: str,
        body: str = "",
        is_text_box: bool = False,
    ) -> str:
        """Return a shape with `appearance` (geometry, fill and outline) and the text `body`."""
        properties = '<p:cNvSpPr txBox="1"/>' if is_text_box else "<p:cNvSpPr/>"
        return (
            f"<p:sp><p:nvSpPr>{identity}{properties}<p:nvPr/></p:nvSpPr>"
            f"<p:spPr><a:xfrm>{self.format_bounds(frame)}</a:xfrm>{appearance}</p:spPr>"
            f"{body and f'<p:txBody>{body}</p:txBody>'}</p:sp>"
        )

    def format_placeholder(
        self, name: str, placeholder: str, paragraphs: str, frame: Frame | None = None
    ) -> str:
        """Return the `placeholder` of the slide's layout, at `frame` or else where that has it."""
        position = f"<a:xfrm>{self.format_bounds(frame)}</a:xfrm>" if frame else ""
        properties = format_body_properties() if frame else "<a:bodyPr/>"
        return (
            f"<p:sp><p:nvSpPr>{self.format_identity(name)}"
            f'<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr>{placeholder}</p:nvPr>'
            f"</p:nvSpPr><p:spPr>{position}</p:spPr>"
            f"<p:txBody>{properties}{paragraphs}</p:txBody></p:sp>"
        )

    def format_text_frame(self, frame: TextFrame, placeholder: str = "") -> str:
        paragraphs = self.text.format_paragraphs(frame.paragraphs, frame.tone is not None)
        if placeholder:
            return self.format_placeholder("Content", placeholder, paragraphs, frame)
        body = format_body_properties() + paragraphs
        return self.format_shape(self.format_identity("Text"), frame, RECTANGLE, body, True)

    def format_panel(self, panel: PanelFrame) -> str:
        stroke_color, fill = PALETTE[panel.tone]
        outline = f'<a:ln w="9525">{format_fill(stroke_color)}</a:ln>'
        appearance = RECTANGLE + format_fill(fill) + outline
        return self.format_shape(self.format_identity("Note"), panel, appearance)

    def format_table(self, table: TableFrame) -> str:
        convert_to_emu = self.text.convert_to_emu
        margin = convert_to_emu(CELL_PADDING * table.font_size * 0.9)

        def format_row(cells: Sequence[Cell], height: float) -> str:
            contents = (
                f'<a:tc><a:txBody><a:bodyPr/><a:p><a:pPr algn="{ALIGNMENTS[alignment]}"/>'
                f"{self.text.format_cell_lines(cell.lines, table.font_size, True)}</a:p></a:txBody>"
                f'<a:tcPr marL="{margin}" marR="{margin}" marT="0" marB="0" anchor="ctr">'
                f"{_CELL_BORDERS}{format_fill(cell.fill)}</a:tcPr></a:tc>"
                for cell, alignment in zip(cells, table.align, strict=True)
            )
            return f'<a:tr h="{convert_to_emu(height)}">{"".join(contents)}</a:tr>'

        columns = "".join(f'<a:gridCol w="{convert_to_emu(w)}"/>' for w in table.column_widths)
        rows = "".join(map(format_row, table.rows, table.row_heights, strict=True))
        return (
            f"<p:graphicFrame><p:nvGraphicFramePr>{self.format_identity('Table')}"
            '<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr/>'
            f"</p:nvGraphicFramePr><p:xfrm>{self.format_bounds(table)}</p:xfrm>"
            f'<a:graphic><a:graphicData uri="{_TABLE_URI}"><a:tbl><a:tblPr firstRow="1"/>'
            f"<a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl></a:graphicData></a:graphic>"
            "</p:graphicFrame>"
        )

    def format_equation(self, equation: EquationFrame, picture: bytes) -> str:
        """Return `equation` as an editable shape, with `picture` for programs without equations.

        LibreOffice displays an equation only if it is alone in its shape, and stretches it to fit.
        """
        size = self.text.format_size(equation.font_size)
        identity = self.format_identity("Equation", format_plain_math(equation.math).strip())
        body = (
            f"{format_body_properties('ctr', 'none')}"
            f"<a:lstStyle><a:lvl1pPr><a:defRPr {size}/></a:lvl1pPr></a:lstStyle>"
            '<a:p><a14:m><m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
            f"{format_drawing_omml(equation.math, size)}</m:oMathPara></a14:m>"
            f"<a:endParaRPr {size}/></a:p>"
        )
        return (
            f'<mc:AlternateContent {_EQUATION_NAMESPACES}><mc:Choice Requires="a14">'
            f"{self.format_shape(identity, equation, RECTANGLE, body, True)}</mc:Choice>"
            f"<mc:Fallback>{self.format_picture(identity, equation, picture)}</mc:Fallback>"
            "</mc:AlternateContent>"
        )

    def format_picture(self, identity: str, frame: Frame, image: bytes) -> str:
        return (
            f"<p:pic><p:nvPicPr>{identity}"
            '<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>'
            f'<p:blipFill><a:blip r:embed="{self._add_image(image)}"/>'
            "<a:stretch><a:fillRect/></a:stretch></p:blipFill>"
            f"<p:spPr><a:xfrm>{self.format_bounds(frame)}</a:xfrm>{RECTANGLE}</p:spPr></p:pic>"
        )
