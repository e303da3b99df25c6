"""Reads a Word submission into blocks."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from tracer.readers import linear_math
from tracer.readers.block_builder import BlockBuilder, Cell, parse_count
from tracer.readers.blocks import BlockKind, TextDocument
from tracer.readers.docx.fields import convert_field
from tracer.readers.docx.numbering import Numbering
from tracer.readers.docx.package import iterate_blocks, read_numbering, report_corruption
from tracer.readers.docx.tables import find_elements, is_continuation
from tracer.readers.docx.text import TextExtractor, get_property
from tracer.readers.inline_markup import InlineConverter
from tracer.readers.linear_math import UNREADABLE, WORD_END

_HEADING_STYLE = re.compile(r"(?:Heading|u)([1-9])|Title")  # Vietnamese Word names them u1, u2…
_TWIPS_PER_COLUMN = 180


def read_docx(content: bytes) -> TextDocument:
    builder = BlockBuilder()
    with report_corruption():
        extractor = _SubmissionExtractor(Numbering(read_numbering(content)))
        extractor.add_blocks(iterate_blocks(content), builder)
    return builder.build_document(InlineConverter().convert_math, extractor.image_count)


class _SubmissionExtractor(TextExtractor):
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self.image_count = 0
        self._instruction_fragments: list[str] = []

    def add_blocks(self, elements: Iterable[Element], builder: BlockBuilder) -> None:
        for element in find_elements(elements, "p", "tbl", "oMathPara"):
            if element.tag == "tbl":
                builder.kind, builder.depth = "paragraph", 0
                builder.add_table(self._read_rows(element))
            else:
                builder.kind, builder.depth = _classify_paragraph(element)
                if label := self._numbering.count_paragraph(element):
                    # A typed label is split from its text later, and only in a paragraph.
                    builder.kind = "paragraph" if builder.kind == "item" else builder.kind
                    builder.write_text(f"{label} ")
                builder.write_text(self.extract_text(element))
        builder.end_line()

    def extract_text(self, element: Element) -> str:
        match element.tag:
            case "tab" | "ptab":
                return "\t"
            case "instrText":
                self._instruction_fragments.append(element.text or "")
                return ""
            case "fldChar" if self._instruction_fragments:
                instruction = "".join(self._instruction_fragments)
                self._instruction_fragments.clear()
                return convert_field(instruction)
            case "fldSimple" if text := convert_field(element.get("instr", "")):
                return text
            case "drawing" | "pict" | "object" if element.find(".//txbxContent") is None:
                is_picture = any(part.tag in ("blip", "imagedata") for part in element.iter())
                self.image_count += is_picture or element.tag == "object"
                return UNREADABLE if is_picture or element.tag == "object" else ""
            case "oMath" | "rad":
                return WORD_END + super().extract_text(element)
        return super().extract_text(element)

    def format_subscript(self, text: str) -> str:
        return linear_math.format_subscript(text)

    def format_superscript(self, text: str) -> str:
        return linear_math.format_superscript(text)

    def format_power_base(self, text: str) -> str:
        """Return `text` as it is displayed, since authors often attach a power to a lone `)`."""
        return text

    def format_struck_text(self, text: str) -> str:
        return ""

    def format_row(self, cells: list[str]) -> str:
        return "\t".join(cells) + "\n"

    def _read_rows(self, table: Element) -> list[list[Cell]]:
        rows = []
        cells_above: dict[int, Cell] = {}
        for row_element in find_elements(table, "tr"):
            column_index = parse_count(get_property(row_element, "gridBefore", "0"))
            row = [Cell((), column_index)] if column_index else []
            for element in find_elements(row_element, "tc"):
                builder = BlockBuilder()
                self.add_blocks(element, builder)
                cell = Cell(builder.lines, parse_count(get_property(element, "gridSpan", "1")))
                if is_continuation(element, "vMerge"):
                    cell = cells_above.get(column_index, cell)
                elif is_continuation(element, "hMerge") and row:
                    cell = row[-1]
                row.append(cell)
                cells_above[column_index] = cell
                column_index += cell.column_span
            rows.append(row)
        return rows


def _classify_paragraph(paragraph: Element) -> tuple[BlockKind, int]:
    """Return the block kind and the depth of `paragraph`."""
    properties = {child.tag: child for parent in paragraph.findall("pPr") for child in parent}
    style = get_property(paragraph, "pStyle", "")
    if heading := _HEADING_STYLE.fullmatch(style):
        return "heading", int(heading[1] or 0) + 1
    indentation = properties["ind"].attrib if "ind" in properties else {}
    depth = parse_count(indentation.get("left") or indentation.get("start"), 0) // _TWIPS_PER_COLUMN
    numbering = {element.tag: element.get("val") for element in properties.get("numPr", ())}
    if numbering.get("numId", "0") != "0" or style.startswith(("ListBullet", "ListNumber")):
        return "item", depth or 2 * parse_count(numbering.get("ilvl"), 0)
    if paragraph.find("oMathPara") is not None:
        return "equation", depth
    return "code" if style in ("Code", "SourceCode") else "paragraph", depth
