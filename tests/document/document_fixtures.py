"""Test documents with every block and formula type, and content that exceeds the page size."""

import random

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
)
from tracer.document.figures.drawing import Box, Dot, Drawing, Label, Stroke
from tracer.document.figures.tree import Node
from tracer.document.math import nodes

SVG_IMAGE = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="3cm" viewBox="0 0 60 30">'
    b'<rect width="60" height="30" fill="teal"/></svg>'
)
X, ONE, TWO, PLUS = (
    nodes.Identifier("x"),
    nodes.Numeral("1"),
    nodes.Numeral("2"),
    nodes.Operator("+"),
)
HALF = nodes.Fraction(ONE, TWO)
FORMULAS = [
    nodes.build_row(
        nodes.Limits(
            nodes.Operator("∑"),
            nodes.build_row(nodes.Identifier("i"), nodes.EQUALS, ONE),
            nodes.Identifier("n"),
        ),
        nodes.Scripts(X, nodes.Identifier("i"), TWO),
    ),
    nodes.build_row(
        nodes.Root(nodes.build_row(X, PLUS, HALF)),
        PLUS,
        nodes.Root(nodes.Identifier("σ"), nodes.Numeral("3")),
    ),
    nodes.join_nodes(nodes.Accent(X, mark) for mark in ("bar", "hat", "tilde", "arrow", "dot")),
    nodes.Fenced(nodes.Matrix(((ONE, TWO), (X, HALF))), "[", "]"),
    nodes.Fenced(
        nodes.Matrix(((ONE, nodes.Text("nếu x > 0")), (HALF, nodes.Text("còn lại"))), "left"),
        "{",
        "",
    ),
    nodes.build_row(
        nodes.Fenced(HALF, only_inline=True),
        nodes.Fenced(X, "|", "|"),
        nodes.Operator("′", "tight"),
        nodes.Operator("≤"),
        nodes.Numeral("0,5"),
        nodes.Scripts(nodes.Fenced(HALF), superscript=TWO),
    ),
    nodes.build_row(
        nodes.Limits(nodes.Identifier("max"), nodes.Identifier("k")),
        nodes.build_call("P", nodes.Text("Có")),
        nodes.Fenced(HALF, "|", "|"),
        nodes.Fenced(HALF, "‖", "‖"),
        nodes.Fenced(HALF, "]", "["),
    ),
]
DRAWING = Drawing(
    200,
    60,
    (Box(2, 2, 90, 40), Dot(120, 20, 6), Stroke(((0, 55), (200, 55))), Label(45, 28, "hộp")),
)


def make_document(*blocks, title="Specimen"):
    return Document(title, "vi", blocks)


def make_paragraph(*parts):
    return Paragraph(build_line(*parts))


def make_table(column_count, row_count, cell_template="r{row}c{column}x"):
    return Table(
        build_cells(*(f"head{column}" for column in range(column_count))),
        tuple(
            TableRow(
                build_cells(
                    *(cell_template.format(row=row, column=index) for index in range(column_count))
                ),
                number=row,
            )
            for row in range(1, row_count + 1)
        ),
    )


def make_tree(breadth, depth, name="n"):
    """Return a tree of `depth` with `breadth` branches per node and unique labels.

    Only the first two branches of each node have subtrees.
    """
    if not depth:
        return Node(f"leaf{name}x", "leaf", ("3 mẫu",), "class0")
    branches = (
        (
            f"value{name}{index}x",
            make_tree(breadth, depth - 1 if index < 2 else 0, f"{name}{index}"),
        )
        for index in range(breadth)
    )
    return Node(f"test{name}x", "test", branches=tuple(branches))


def make_chain_tree(depth):
    """Return a tree of `depth` threshold tests, each with one leaf and one subtree."""
    node = Node("last", "leaf")
    for level in range(depth):
        leaf = Node(f"leaf{level}x", "leaf", ("3 mẫu",), "class1")
        node = Node(f"test{level}x", "test", branches=((f"≤ {level}", leaf), (f"> {level}", node)))
    return node


def make_five_class_table(row_count=20):
    columns = {
        "Trình độ học vấn cao nhất của ứng viên": [
            "Trung học phổ thông", "Cao đẳng nghề chính quy", "Sau đại học ở nước ngoài"],
        "Kinh nghiệm làm việc trong ngành": [
            "Chưa từng đi làm", "Từ một đến ba năm", "Trên năm năm liên tục"],
        "Kết quả xét tuyển": [
            "Tuyển thẳng chính thức", "Thử việc ba tháng", "Phỏng vấn thêm vòng hai",
            "Đưa vào danh sách chờ", "Không phù hợp yêu cầu"],
    }  # fmt: skip
    rng = random.Random(5)
    return [
        list(columns),
        *([rng.choice(values) for values in columns.values()] for _ in range(row_count)),
    ]


def make_full_document():
    styles = ("strong", "emphasis", "code", "struck", "good", "bad", "quiet")
    row_styles = ("plain", "marked", "struck")
    rows = (
        TableRow(build_cells(row_style, HALF, "end"), row_style, number)
        for number, row_style in enumerate(row_styles, 1)
    )
    small_table = Table(build_cells("a", X, "c"), tuple(rows), "lcr", build_line("table caption"))
    equation_lines = (
        (EquationStep(nodes.EQUALS, HALF),),
        (EquationStep(nodes.APPROX_EQUALS, nodes.Numeral("0.5")),),
    )
    return Document(
        "Mọi thứ",
        "vi",
        (
            Heading(2, build_line("Text and ", X)),
            make_paragraph(
                [(Styled(style, (style,)), " ") for style in styles],
                LineBreak(),
                Hyperlink("https://example.org/a", ("a link",)),
                " ",
                [(formula, " ") for formula in FORMULAS],
            ),
            List(((make_paragraph("outer"), List(((make_paragraph("inner"),), ()), 7)),)),
            Verbatim("first\n\tindented  #twice\n\nlast"),
            *(
                Note((make_paragraph(f"{tone} note"), PageBreak()), tone)
                for tone in ("plain", "good", "bad")
            ),
            Heading(3, ("Formulas",)),
            *map(Equation, FORMULAS),
            Equation(X, equation_lines, ("(an aside)",)),
            PageBreak(),
            Step(
                "one",
                "tree",
                (Heading(2, ("Pictures",)), Figure(make_tree(2, 1), "a tree", ("tree caption",))),
                (2,),
                small_table,
            ),
            Columns(((small_table,), (Figure(DRAWING, "shapes"), Figure(SVG_IMAGE, "teal")))),
            AnswerSpace(3),
            Grid(
                (((small_table,), (make_paragraph("0.25"),)),), (0.8, 0.2), "lc", build_cells(*"AB")
            ),
        ),
        "a subtitle",
    )


def make_special_text_document():
    """Return texts with special characters or Typst syntax, and a document that uses them.

    Each text appears in a heading, a paragraph, an equation, a table and a figure.
    """
    texts = [
        *SPECIAL_CHARACTER_CELLS,
        '#panic("x")',
        "// c",
        "/* c",
        "@ref",
        "= h",
        "--",
        "\\u{41}",
        "'q'",
    ]
    return texts, make_document(
        *(
            block
            for text in texts
            for block in (
                Heading(2, (text,)),
                make_paragraph(text),
                Equation(nodes.Text(text)),
                Table(build_cells("h"), (TableRow(build_cells(text)),)),
                Figure(Node(text, "leaf"), text),
            )
        )
    )


def make_oversized_document():
    terms = [nodes.Fraction(nodes.Numeral(f"{number}01"), TWO) for number in range(1, 40)]
    return make_document(
        Heading(2, (" ".join(["heading"] * 40),)),
        Equation(nodes.build_row(X, nodes.EQUALS, nodes.Fenced(nodes.join_nodes(terms, PLUS)))),
        Equation(
            nodes.Fenced(
                nodes.join_nodes(nodes.Numeral(str(number)) for number in range(5000, 5070)),
                "{",
                "}",
            )
        ),
        Equation(
            nodes.build_row(
                X,
                nodes.EQUALS,
                nodes.Fraction(nodes.join_nodes(terms[:30], PLUS), nodes.Text("under")),
            )
        ),
        Equation(nodes.build_call("P", nodes.Text(" ".join(["lengthy"] * 30) + " final"))),
        make_paragraph("W" * 150, " ", nodes.join_nodes(terms, PLUS)),
        Verbatim("v" * 200),
        make_table(25, 3),
        make_table(2, 70, "long{row}c{column}x"),
        make_table(3, 2, "word " * 150 + "wordy{row}c{column}x"),
        Figure(make_tree(9, 3), "wide"),
        Figure(make_chain_tree(45), "deep"),
        title=" ".join(["title"] * 40),
    )
