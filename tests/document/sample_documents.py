"""Test documents with every block type, every math node type, and special characters."""

import random
import struct
import zlib

from tests.helpers.support import SPECIAL_CHARACTER_CELLS
from tracer.document.blocks import (
    AnswerSpace,
    Columns,
    Document,
    Equation,
    EquationStep,
    Figure,
    Grid,
    Heading,
    Hyperlink,
    LineBreak,
    List,
    Note,
    PageBreak,
    Paragraph,
    Step,
    Styled,
    Table,
    TableRow,
    Verbatim,
    build_cells,
    build_line,
    make_quiet,
)
from tracer.document.figures.drawing import Box, Dot, Drawing, Label, Stroke
from tracer.document.figures.tree import Node
from tracer.document.math import nodes

SPECIAL_TEXTS = [
    *(cell for cell in SPECIAL_CHARACTER_CELLS if cell.isprintable()),
    "a--b", "?`", "[x]", "*", "^^41", "\\input{x}", "]]>", "Đường ướt", "中文", "α ≤ β",
]  # fmt: skip
x, n, i = map(nodes.Identifier, "xni")
ONE, TWO = nodes.Numeral("1"), nodes.Numeral("2")
PLUS, MINUS = nodes.Operator("+"), nodes.Operator("−")
HALF = nodes.Fraction(ONE, TWO)
SUM = nodes.Limits(nodes.Operator("∑", "tight"), nodes.build_row(i, nodes.EQUALS, ONE), n)
FORMULAS = {
    r"\frac{1}{2}\log_{2}\frac{1}{2}": nodes.build_row(
        HALF, nodes.Scripts(nodes.Identifier("log"), TWO), HALF
    ),
    r"\sum_{i=1}^{n}x_{i}^{2}+1": nodes.build_row(SUM, nodes.Scripts(x, i, TWO), PLUS, ONE),
    r"\sqrt{x}+\sqrt[n]{2}": nodes.build_row(nodes.Root(x), PLUS, nodes.Root(TWO, n)),
    r"\overline{xn}": nodes.Accent(nodes.build_row(x, n), "bar"),
    r"\bar{x}-\widehat{x}": nodes.build_row(nodes.Accent(x, "bar"), MINUS, nodes.Accent(x, "hat")),
    r"\left(x+1\right)^{2}": nodes.Scripts(
        nodes.Fenced(nodes.build_row(x, PLUS, ONE)), superscript=TWO
    ),
    r"\underset{i}{\max}x": nodes.build_row(nodes.Limits(nodes.Identifier("max"), i), x),
    r"\begin{bmatrix}1&2\\x&n\\\end{bmatrix}": nodes.Fenced(
        nodes.Matrix(((ONE, TWO), (x, n))), "[", "]"
    ),
    r"\left\{\begin{matrix}1&x\\2&n\\\end{matrix}\right.": nodes.Fenced(
        nodes.Matrix(((ONE, x), (TWO, n)), "left"), "{", ""
    ),
}
SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40">'
    b'<circle cx="20" cy="20" r="18" fill="teal"/></svg>'
)


def make_png(width, height, color=None):
    """Return a `width` by `height` PNG filled with `color`, or with incompressible noise."""

    def encode_chunk(chunk_type, data):
        return (
            struct.pack(">I", len(data))
            + chunk_type
            + data
            + struct.pack(">I", zlib.crc32(chunk_type + data))
        )

    random_bytes = random.Random(0).randbytes
    rows = (bytes(color) * width if color else random_bytes(3 * width) for _ in range(height))
    header = encode_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = encode_chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + encode_chunk(b"IEND", b"")


def make_paragraph(*parts):
    return Paragraph(build_line(*parts))


def make_table(header, rows, **kwargs):
    return Table(build_cells(*header), tuple(TableRow(build_cells(*row)) for row in rows), **kwargs)


def make_document(*blocks, lang="vi"):
    return Document("Tiêu đề & 100% #1", lang, blocks, "Khai phá dữ liệu")


def make_full_document():
    styles = ("strong", "emphasis", "code", "struck", "good", "bad", "quiet")
    link = Hyperlink("https://example.org/a_b?c=1&d=%20#~e", ("liên kết",))
    long_sum = nodes.join_nodes(
        (
            nodes.Scripts(nodes.Fenced(nodes.Numeral(f"{index}.25")), superscript=TWO)
            for index in range(30)
        ),
        PLUS,
    )
    subset = nodes.Scripts(
        nodes.Identifier("S"),
        nodes.join_nodes(nodes.Text(f"Thuộc tính {index}=Cao") for index in range(12)),
    )
    shapes = (
        Box(5, 5, 80, 30, "accent", 6, True), Stroke(((5, 45), (50, 55), (95, 45))),
        Dot(110, 20, 4), Label(45, 25, "Hộp_1 ≤ 5%"),
    )  # fmt: skip
    tree = Node("Gió", "test", branches=(("{x}", Node("$5", "leaf", ("a_b",), "class0")),))
    styled_rows = tuple(
        TableRow(build_cells(style, HALF, "R1"), style) for style in ("marked", "struck", "plain")
    )
    nested = List(((make_paragraph("[inner]"), Equation(HALF)), (Equation(x),), ()), start=3)
    return make_document(
        Heading(2, build_line("Heading ", nodes.Scripts(x, ONE), " ≤ 50%")),
        make_paragraph(
            *(build_line(Styled(text_style, (text_style,)), " ") for text_style in styles),
            link,
            LineBreak(),
            "next ",
            HALF,
        ),
        Step("s1", "gain", (Heading(3, ("Step",)), *map(Equation, FORMULAS.values()))),
        Equation(
            x,
            (
                (EquationStep(nodes.EQUALS, nodes.Root(long_sum)),),
                (EquationStep(nodes.APPROX_EQUALS, TWO),),
            ),
            ("(aside)",),
        ),
        Equation(
            nodes.build_call("Gain", subset),
            ((EquationStep(nodes.EQUALS, nodes.Fraction(long_sum, n)),),),
        ),
        Equation(
            nodes.build_row(
                nodes.Fenced(HALF, "⌊", "⌋"), nodes.Text("   "), nodes.Fenced(HALF, "⟦", "⟧")
            )
        ),
        Heading(6, ("Deep",)),
        List(((make_paragraph("outer"), nested), (make_paragraph("last"),))),
        Table(build_cells("A", "B", "C"), styled_rows, "lcr", ("Caption",)),
        Columns(
            (
                (Figure(tree, "A tree", ("Tree",)),),
                (make_table("AB", ["12"]),),
                (make_paragraph("beside"),),
            )
        ),
        Figure(Drawing(120, 60, shapes), 'A "drawing"'),
        Figure(make_png(60, 40, (200, 30, 90)), "A photo"),
        Figure(SVG, "A disc"),
        *(
            Note((make_paragraph(tone), make_table("AB", ["12"])), tone)
            for tone in ("plain", "good", "bad")
        ),
        Verbatim("if x:\n\ty = {1}  # 100% \\end{verbatim}"),
        AnswerSpace(2),
        Grid(
            (((make_paragraph("[cell]"), make_table("AB", ["12"])), (make_paragraph("0.25"),)),),
            (0.8, 0.2),
            "lc",
            build_cells("Working", "Points"),
        ),
        PageBreak(),
        Heading(1, ("Sheet 2",)),
        make_table(
            ["Cell", "Formula"],
            [[cell, nodes.Scripts(x, nodes.Text(cell))] for cell in SPECIAL_TEXTS],
        ),
        make_table(["Odd"], [["line\nbreak"], ["\x1b[31m"], ["🙂"], ["w" * 150]]),
        Heading(2, ("Long",)),
        make_table(["Repeated", "Header"], [[f"row{index}", index] for index in range(70)]),
        make_table(
            ["Tall"], [[make_quiet([(f"line{index}", LineBreak()) for index in range(80)])]]
        ),
        make_table(
            [f"Column{index}" for index in range(30)], [[f"value{index}" for index in range(30)]]
        ),
    )
