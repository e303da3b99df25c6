"""An exam's questions and parts: their labels, their points, and the steps that they ask for."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec import Struct

from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.document import blocks
from tracer.errors import TracerError
from tracer.lesson.edition import parse_line_count
from tracer.lesson.executor import CommandRun
from tracer.lesson.source import LessonSource

POINTS_PATTERN = re.compile(
    r"[*_]*\\?[(\[]\s*[*_]*(\d+(?:[.,]\d+)?)\s*(?:điểm|diem|đ|points?|pts?|marks?)\.?[*_]*\s*"
    r"\\?[)\]][*_]*",
    re.IGNORECASE,
)
"""Points as a lecturer writes them: `(1,5 điểm)`, `(2đ)`, `[1.5 marks]`."""
_ASK_PATTERN = re.compile(r"\s*(?:tracer\s+)?ask(?!\S)", re.IGNORECASE)
_MAX_POINTS, _MAX_PART_COUNT = 1000, 26


class Ask(Struct, frozen=True):
    """An `ask` block."""

    algorithm: str | None
    steps: tuple[str, ...]
    """As `--ask`. If empty, the whole solution is asked."""
    line_count: int = 0


class AskedSteps(Struct, frozen=True):
    """The steps of `run` that a part asks for, in the block at `line_number`."""

    run: CommandRun
    steps: tuple[str, ...]
    line_number: int


class Part(Struct):
    """A part of a question. With an empty `label`, it is the whole question or its introduction."""

    label: str
    line_number: int
    points: Fraction
    """0 until points are found."""
    prompt: blocks.Line = ()
    asks: list[AskedSteps] = []
    """At most one in a complete part. A part with none is marked by hand."""
    runs: list[CommandRun] = []
    """The exercises whose statement is in the part."""
    answer: list[blocks.Block] = []
    """The content of its sections for the teacher."""
    has_model_answer: bool = False


class Question(Struct):
    label: str
    introduction: Part
    parts: list[Part] = []

    @property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))


def is_ask(command: str) -> bool:
    return bool(_ASK_PATTERN.match(_remove_comments(command)))


def parse_ask(command: str) -> Ask:
    """Parse `command`, such as `ask id3 Gain(S, *)=2, Rules --lines 8`."""
    text = _ASK_PATTERN.sub("", _remove_comments(command), count=1).strip()
    line_count = 0
    if match := re.search(r"(?<!\S)(?:--|[–—]-?)lines[ =]+(\S+)", text):
        text, line_count = text.replace(match[0], "").strip(), parse_line_count(match[1])
    algorithm = None
    match = re.match(r"([\w-]+):?(?:\s+(?![\s,(=])|$)", text)
    if match and match[1].lower() in ALGORITHM_NAMES:
        algorithm, text = match[1].lower(), text[match.end() :]
    # The steps may be quoted, as they are after --ask.
    lines = (re.sub(r'^["“]([^"“”]*)["”]$', r"\1", line.strip()) for line in text.splitlines())
    return Ask(algorithm, tuple(filter(None, lines)), line_count)


def _remove_comments(command: str) -> str:
    return re.sub(r"(?m)^\s*#.*|\\$", "", command.replace("\xa0", " "))


def parse_points(text: str) -> Fraction:
    """Return the first points in `text`, or 0 if there are none."""
    if not (match := POINTS_PATTERN.search(text)):
        return Fraction(0)
    points = Fraction(match[1][:20].replace(",", "."))
    if not 0 < points <= _MAX_POINTS:
        raise TracerError("exams.points_out_of_range", text=match[1][:20], most=_MAX_POINTS)
    return points


def complete_questions(questions: Sequence[Question], source: LessonSource) -> None:
    """Give each of `questions` at least one part, and raise `TracerError` if one is invalid."""
    if not questions:
        raise TracerError("exams.no_questions", path=source.name)
    for question in questions:
        if not any(part.points for part in question.parts):
            _merge_parts(question)
        for line_number, error in _find_errors(question):
            raise source.locate_error(line_number, error)


def _merge_parts(question: Question) -> None:
    """Make `question` one part. Any a), b), c) in it have no points, so they are only text."""
    whole = question.introduction
    for part in question.parts:
        whole.asks += part.asks
        whole.runs += part.runs
        whole.answer += part.answer
        whole.has_model_answer |= part.has_model_answer
    question.parts = [whole]


def _find_errors(question: Question) -> Iterator[tuple[int, TracerError]]:
    """Yield each error in `question` with its line number."""
    introduction, part_labels = question.introduction, set()
    if introduction.asks and question.parts[0] is not introduction:
        error = TracerError("exams.outside_part", label=question.label)
        yield introduction.asks[0].line_number, error
    if len(question.parts) > _MAX_PART_COUNT:
        error = TracerError("exams.too_many_parts", label=question.label, most=_MAX_PART_COUNT)
        yield introduction.line_number, error
    for part in question.parts:
        label = question.label + part.label
        if part.label in part_labels:
            yield part.line_number, TracerError("exams.repeated_label", label=label)
        part_labels.add(part.label)
        if not part.points:
            yield part.line_number, TracerError("exams.no_points", label=label)
        if len(part.asks) > 1:
            yield part.asks[1].line_number, TracerError("exams.second_ask", label=label)
    if introduction.points and introduction.points != question.points:
        amounts = {"points": introduction.points, "total": question.points}
        texts = {name: f"{float(amount):g}" for name, amount in amounts.items()}
        yield (
            introduction.line_number,
            TracerError("exams.wrong_sum", label=question.label, **texts),
        )
