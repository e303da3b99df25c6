"""Building a user's lesson. The expected values come from the course's slides."""

import re
import unicodedata
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import ROOT, run_cli
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.lesson.math import parse_display_math, parse_inline_math

GOLF = (ROOT / "lessons" / "data" / "golf-en.csv").read_text(encoding="utf-8")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'


def make_tracer_block(arguments):
    return f"```tracer\n{arguments}\n```\n\n"


ID3 = make_tracer_block("solve id3 golf-en --show none")


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    """Return a function that saves a lesson in week/, next to a table that it may not read."""
    monkeypatch.chdir(tmp_path)
    Path("private.csv").write_text(GOLF)
    Path("week/data").mkdir(parents=True)
    Path("week/data/own.csv").write_text(GOLF)
    Path("week/.hidden.csv").write_text(GOLF)
    Path("week/dot.svg").write_text(SVG.format(""))
    Path("week/linked.svg").write_text(SVG.format('<image href="../other.png"/>'))

    def save_lesson(text):
        Path("week/a.md").write_bytes(text if isinstance(text, bytes) else text.encode())
        return "week/a.md"

    return save_lesson


def build_text(path, *arguments):
    result = run_cli("build", path, *arguments)
    assert result.status == 0, result.err
    return " ".join(result.out.split())


def find_blocks(document, block_type):
    return [
        element
        for element in blocks.walk_blocks(document.blocks)
        if isinstance(element, block_type)
    ]


@pytest.mark.parametrize(
    ("arguments", "name", "expected"),
    [
        ("id3", "Gain(S, Outlook)", "0.246"),
        ("id3", "gain(S,outlook)", "0.246"),
        ("id3", "exact Gain(S, Outlook)", "0.2467"),
        ("id3 --rounding exact --decimal-comma", "Gain(S, Outlook)", "0,247"),
        ("id3", "Split(S[Outlook=Rain])", "Wind"),
        ("id3", "Rules", "5"),
        ("ila", "Locked(R1)", "{3, 7, 12, 13}"),
        ("ila", "R1", "If Outlook = Overcast then Play = Yes"),
        ("bayes", "P(Wind=Strong | Yes)", "3/9"),
        ("bayes", "decimal P(Yes)", "0.643"),
        ("bayes", "percent P(Yes)", "64.3%"),
        ("bayes --digits 1", "percent P(Yes)", "64%"),
    ],
)
def test_citation_resolves_value_by_name(lesson, arguments, name, expected):
    path = lesson(
        make_tracer_block(f"solve {arguments} golf-en --show none") + f"Is {{{{ {name} }}}} so?"
    )
    assert f"Is {expected} so?" in build_text(path)


def test_forward_citation_tracks_table_changes(lesson):
    named_block = make_tracer_block("solve id3 data/own.csv --name own --show none")
    path = lesson(
        "A {{ own: Entropy(S) }} B $H = {{ own: Entropy(S) }}$ \\{{ C }}\n\n" + named_block
    )
    assert "A 0.940 B H = 0.940 {{ C }}" in build_text(path)
    Path("week/data/own.csv").write_text("A,y\na,p\nb,q\n")
    assert "A 1 B H = 1 " in build_text(path)


@pytest.mark.parametrize(
    ("show", "kinds"),
    [
        ("tree,rules", ["tree", "rules"]),
        ("choice", ["choice"] * 3),
        ("gain-4..choice-1", ["gain", "choice"]),
        ("table", []),
        ("tree..,rules,tree", ["tree", "rules"]),
    ],
)
def test_show_option_selects_steps(lesson, show, kinds):
    document = tracer.build(
        lesson(make_tracer_block(f"solve id3 golf-en --show {show}"))
    ).document()
    assert [step.kind for step in find_blocks(document, blocks.Step)] == kinds


def test_embedded_solutions_get_nested_headings_and_unique_ids(lesson):
    tracer_block = make_tracer_block("solve id3 golf-en --show tree,rules")
    document = tracer.build(
        lesson(f"# Title\n\n## A\n\n{tracer_block}### B\n\n{tracer_block}")
    ).document()
    assert document.title == "Title"
    assert [element.level for element in find_blocks(document, blocks.Heading)] == [
        2,
        3,
        3,
        3,
        4,
        4,
    ]
    assert [
        element.id for element in find_blocks(document, blocks.Step)
    ] == "tree-1 rules-1 tree-2 rules-2".split()  # noqa: SIM905


@pytest.mark.parametrize(
    "exercise",
    [
        "solve id3 golf-en --exercise",
        "solve id3 golf-en --exercise --detail result",
        "generate id3 --like golf-en --seed 2",
    ],
)
def test_student_edition_contains_no_answers(lesson, exercise):
    handout = tracer.build(
        lesson(
            make_tracer_block(exercise)
            + "::: answer 3\nHIDDEN[^n]\n:::\n\n- item\n\n  ::: teacher\n  HIDDEN\n  :::\n\n"
            + "<!-- HIDDEN -->\n\n[^n]: HIDDEN"
        )
    )
    for format in ("text", "md", "html", "tex"):
        assert not re.search(r"HIDDEN|Gain|R1:", re.sub("base64,[^)]*", "", handout.render(format)))
    assert [element.lines for element in find_blocks(handout.document(), blocks.AnswerSpace)] == [
        12,
        3,
    ]
    assert len(find_blocks(handout.document(), blocks.Table)[0].rows) == 14
    key = handout.render("text", edition="teacher")
    assert key.count("HIDDEN") == 3 and "R1:" in key


def test_exercise_includes_settings_and_all_rows(lesson):
    Path("week/long.csv").write_text(GOLF + GOLF.partition("\n")[2] * 3)
    path = lesson(make_tracer_block("solve bayes long.csv --laplace --exercise --detail brief"))
    assert "Laplace" in build_text(path)
    assert len(find_blocks(tracer.build(path).document(), blocks.Table)[0].rows) == 56


def test_more_specific_options_take_precedence(lesson):
    Path("tracer.toml").write_text('digits = 5\nlang = "vi"\n')
    citation = "{{ Entropy(S) }}\n\n"
    body = ID3 + citation + make_tracer_block("solve id3 golf-en --show none --digits 1") + citation
    assert "0.94029 0.9" in build_text(lesson(body))
    path = lesson(f"---\nlanguage: en\ndefaults:\n  digits: 2\n---\n{body}")
    assert "Teacher's edition, with solutions 0.94 0.9" in build_text(path, "--edition", "teacher")
    assert "0.9403 0.9" in build_text(path, "--digits", "4")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_output_is_independent_of_encoding_and_line_endings(lesson, encoding):
    text = "---\ntitle: Bài #2\nauthor: [No, B]\n---\n" + make_tracer_block(
        "solve id3 golf --show rules"
    )
    text += "Độ lợi {{ Gain(S, Gió) }}"
    expected = build_text(lesson(text))
    assert (
        expected.startswith("Bài #2") and "No, B" in expected and expected.endswith("Độ lợi 0.048")
    )
    saved = unicodedata.normalize("NFD", text).replace("\n", "\r\n").encode(encoding)
    assert build_text(lesson(saved)) == expected


def test_no_break_space_is_accepted_in_heading_and_list_markers(lesson):
    text = "---\ntitle: T\n---\n## A\n\n1. b\n   - c"
    expected = tracer.build(lesson(text)).document()
    assert tracer.build(lesson(text.replace(" ", "\xa0"))).document() == expected


def test_all_markdown_text_is_preserved(lesson):
    path = lesson(
        'w1\n==\n\n# w2\n\n*w3* **w4** ~~w5~~ `w6` [w7](https://example.org/w8 "w9") '
        "[w10][r]<br>w11\n<b>w12</b> $5 or $6 "
        "w13[^a]\n\n> w14\n> # w15\n\n3. w16\n   - w17\n\n---\n\n    w18\n\n"
        '```py\nw19\n```\n\n| w20 |\n|--|\n| w21 |\n\n![w22](dot.svg "w23")\n\n<!-- x --> w24\n\n'
        "[r]: w25.pdf\n[^a]: w26\n"
    )
    html = tracer.build(path).render("html").partition("</style>")[2]
    word_numbers = re.findall(r"\bw(\d+)\b", re.sub('base64,[^"]*', "", html))
    assert set(map(int, word_numbers)) == set(range(1, 27))
    assert "&lt;b&gt;" in html and "$5 or $6" in html


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("---\ntitle: A\ntitel: B\n---\n", 3, "“title”"),
        ("---\ncourse: A\ntitle: ID3: trees\n---\n", 3, "quotation marks"),
        ("---\ndefaults:\n  detail: brief\n  digits: many\n---\n", 4, "--digits"),
        ("---\ndefaults:\n  edition: teacher\n---\n", 3, "--edition"),
        ("---\ntitle: A\n---\n\n" + make_tracer_block("solve id3 golf.csv"), 5, "“golf”"),
        (make_tracer_block("solve id3 golf --shw tree"), 1, "--show"),
        (make_tracer_block("solve id3 golf --show gain-99"), 1, "gain-10"),
        (make_tracer_block("serve"), 1, "solve"),
        (make_tracer_block("solve id3 golf -o made.txt"), 1, "writes no files"),
        (make_tracer_block("solve id3 golf; touch made.txt"), 1, "touch"),
        (make_tracer_block("generate id3"), 1, "--like"),
        (ID3 + "a\nb {{ Gain(S, Outlok) }}", 6, "Outlook"),
        (ID3 + "| a |\n|--|\n| b |\n| {{ Nope }} |", 8, "Nope"),
        (make_tracer_block("solve id3 golf --exercise") + "{{ Split(S) }}", 5, "answer"),
        ("{{ a: Split(S) }}", 1, "--name a"),
        ("a {{ Split(S) }", 1, "}}"),
        ("a\n\n::: answer\nb", 3, ":::"),
        ("::: answer\nb\n::: answer\nc\n:::", 1, ":::"),
        ("::: anwser\nb\n:::", 1, "“answer”"),
        ("a\n\n```\nb\n\n::: answer\nc\n:::\n", 3, "```"),
        ("a\n\n<!-- b\n\nc", 3, "-->"),
        ("a\n\n$$\nb\n\nc", 3, "$$"),
        ("| a |\n|--|\n| b | c |", 3, "more cells"),
        ("a\n\n[Note]: important", 3, "[note]:"),
        ("a\n\n[^1]: b", 3, "[^1]:"),
        ("a[^1]\n\n::: answer\n[^1]: b\n\n:::", 1, "answer"),
        ("a\n     ::: answer\n     b\n     :::", 2, "indented"),
        ("$\\begin{array}{c|c} a & b \\end{array}$", 1, "|"),
        ("a[^1]", 1, "[^1]"),
        ("a\n:: answer\nb\n::", 2, "three colons"),
        ("Why? ::: answer Because. :::", 1, "three colons"),
        ("a\n\n```tracr\nsolve id3 golf\n```", 3, "“tracer”"),
        ("```{tracer}\nsolve id3 golf\n```", 1, "“tracer”"),
        ("![a](my dot.svg)", 1, "(<my dot.svg>)"),
        (">" * 100 + " a", 1, "too deeply"),
        ("a\n$\\frak{a}{b}\\foo$", 2, "\\f"),
        ("$\\frac{a}$", 1, "braces"),
        ("$50% + 1$", 1, "\\%"),
        ("$\\def\\a{\\a\\a}\\a$", 1, "\\def"),
        ("## ![a](dot.svg)", 1, "heading"),
        ("![a](https://example.org/a.png)", 1, "lesson's folder"),
        ("![a](data/own.csv)", 1, "PNG"),
        ("![a](linked.svg)", 1, "other files"),
    ],
)
def test_error_reports_line_number(lesson, text, line, cause):
    for edition in ("student", "teacher"):
        result = run_cli("build", lesson(text), "--edition", edition, "-o", "made.txt")
        assert result.status == 2 and result.err.count("\n") == 1 and not Path("made.txt").exists()
        assert f"week/a.md, line {line}: " in result.err and cause in result.err


def test_error_uses_lesson_language(lesson):
    assert "dòng 4" in run_cli("build", lesson("---\nlanguage: vi\n---\n{{ x }}")).err


@pytest.mark.parametrize("name", ["../private.csv", "{cwd}/private.csv", ".hidden.csv", "link.csv"])
@pytest.mark.parametrize(
    "text",
    [
        make_tracer_block("solve id3 NAME"),
        make_tracer_block("solve id3 golf-en --classify NAME"),
        make_tracer_block("solve id3 golf-en --wording NAME"),
        make_tracer_block("evaluate id3 golf-en --test NAME"),
        make_tracer_block("generate id3 --like NAME"),
        "---\ndefaults:\n  id3:\n    test: NAME\n---\n",
        "![a](NAME)",
    ],
)
def test_files_outside_lesson_directory_are_rejected(lesson, text, name):
    Path("week/link.csv").symlink_to("../private.csv")
    result = run_cli("build", lesson(text.replace("NAME", name.format(cwd=Path.cwd()))))
    assert result.status == 2 and "its own folder" in result.err


@pytest.mark.parametrize("output", ["week/a.md", "week/data/own.csv", "week/dot.svg"])
def test_output_never_overwrites_an_input_file(lesson, output):
    path = lesson(make_tracer_block("solve id3 data/own.csv --show table") + "![a](dot.svg)")
    before = Path(output).read_bytes()
    assert run_cli("build", path, "-o", output, "--format", "md").status == 2
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"-\sum_{i=1}^n p_i \log_2 p_i", "−∑_{i = 1}^n p_i log₂ p_i"),
        (r"Gain(S, A) \ge 0{,}5", "Gain(S, A) ≥ 0,5"),
        (r"P(c|X) = \frac{|S_v|}{|S|}", "P(c | X) = |S_v|/|S|"),
        (r"\sqrt[3]{(a+b)^2}", "³√((a + b)²)"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}", "[1, 2; 3, 4]"),
        (
            r"\begin{cases} 1 & \text{nếu } x > 0 \\ 0 & x \le 0 \end{cases}",
            "{1, nếu x > 0; 0, x ≤ 0",
        ),
        (r"\mathbf{w} \cdot x \text{ 5\% a\_b}", "𝐰 · x 5% a_b"),
    ],
)
def test_tex_converts_to_math_tree(tex, text):
    assert " ".join(format_plain_math(parse_inline_math(tex)).split()) == text


def test_aligned_lines_form_one_equation():
    (equation,) = parse_display_math(r"\begin{aligned} a &= b \\ &= c \end{aligned}")
    assert equation.lines == (
        (),
        (blocks.EquationStep(math_nodes.EQUALS, math_nodes.Identifier("c")),),
    )
    assert format_plain_math(equation.left) == "a = b"


@pytest.mark.parametrize(
    ("source_text", "expected"),
    [
        (r"so $ x^2 $ and $\alpha $ and $ y $ hold", "so x² and α and y hold"),
        ("5$ or 6$, $5 or $6, $ 5 or $ 6 = a_b", "5$ or 6$, $5 or $6, $ 5 or $ 6 = a_b"),
        (r"$\textbf{w}$", "𝐰"),
    ],
)
def test_dollar_signs_parse_as_math_or_currency(lesson, source_text, expected):
    assert build_text(lesson(source_text)).endswith(expected)


def test_autocorrected_dashes_and_spaced_lists_are_accepted(lesson):
    expected = build_text(
        lesson(make_tracer_block("solve id3 golf --show tree,rules --detail brief"))
    )
    assert (
        build_text(lesson(make_tracer_block("solve id3 golf —show tree, rules –detail brief")))
        == expected
    )


def test_exercise_diagnostics_appear_only_in_teacher_edition(lesson):
    path = lesson(make_tracer_block("solve id3 buys-computer --exercise --show none"))
    assert "“không”" in build_text(path, "--edition", "teacher")
    assert "“không”" not in build_text(path)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("0,5", "0,5"),
        (r"\log_2(0,25) = -2", "log₂ (0,25) = −2"),
        ("0,5^2 + 0{,}25^2", "0,5² + 0,25²"),
        ("(0,5; 1,5)", "(0,5; 1,5)"),
        (r"\{1,2,3\}", "{1, 2, 3}"),
        (r"[0,1] \cup \{2,3\}", "[0, 1] ∪ {2, 3}"),
        ("0, 5", "0, 5"),
        (r"\text{0,5}", "0,5"),
    ],
)
def test_decimal_comma_is_part_of_the_number(tex, expected):
    assert format_plain_math(parse_inline_math(tex)).replace("₂(", "₂ (") == expected


def test_lettered_parts_are_separate_paragraphs(lesson):
    path = lesson("Do this:\na) one\nstill one\nb) two\n**c)** three\nd. four, from\nx. Still four")
    paragraphs = find_blocks(tracer.build(path).document(), blocks.Paragraph)
    assert [blocks.format_plain_text(paragraph.content) for paragraph in paragraphs] == [
        "Do this:", "a) one still one", "b) two", "c) three", "d. four, from x. Still four",
    ]  # fmt: skip


@pytest.mark.parametrize(("edition", "answer"), [("teacher", "Solution"), ("student", "......")])
def test_parts_precede_the_answer(lesson, edition, answer):
    exercise = make_tracer_block("solve id3 golf-en --exercise --show tree")
    path = lesson(f"{exercise}Tasks:\n\na) FIRST\nb) SECOND\n\nAFTER")
    text = build_text(path, "--edition", edition)
    assert text.index("FIRST") < text.index("SECOND") < text.index(answer) < text.index("AFTER")


def test_every_algorithm_of_a_generate_block_can_be_cited(lesson):
    block = make_tracer_block("generate id3,bayes --like golf-en --rows 8 --name hw")
    citations = "<{{ Split(S) }}|{{ P(Yes) }}|{{ bayes: P(No) }}|{{ hw.bayes: Class(X1) }}>"
    text = build_text(lesson(f"{block}::: answer\n{citations}\n:::"), "--edition", "teacher")
    variant = tracer.generate("id3,bayes", "golf-en", rows="8").variants[0]
    yes_count = sum(row[-1] == "Yes" for row in variant.rows)
    root, label = variant.solutions[0]["Split(S)"], variant.solutions[1]["Class(X1)"]
    assert f"<{root}|{yes_count}/8|{8 - yes_count}/8|{label}>" in text
    assert "Question 1" not in text


def test_handout_heading_has_student_fields_only_with_answer_space(lesson):
    front_matter = "---\ntitle: Week 3\ninstitution: Open University\nlogo: dot.svg\n---\n"
    assert "OPEN UNIVERSITY" in (text := build_text(lesson(f"{front_matter}Text")))
    assert "Week 3" in text and "Name:" not in text
    assert "Name:" in build_text(lesson(f"{front_matter}::: answer\nText\n:::"))
