"""Line breaking of formulas, for formats that do not wrap them. Widths are estimates in ems."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from tracer.document.figures.drawing import estimate_text_width
from tracer.document.math import nodes
from tracer.document.math.spacing import get_fraction_parts
from tracer.messages import escape_controls

_SCRIPT_SCALE = 0.72
_OPERATOR_SPACING = {"infix": 0.55, "tight": 0.05, "separator": 0.2}


@lru_cache(maxsize=4096)
def estimate_width(math: nodes.Math | None) -> float:
    match math:
        case None:
            return 0
        case nodes.Numeral(text) | nodes.Identifier(text) | nodes.Text(text):
            return estimate_text_width(escape_controls(text), 1)
        case nodes.Operator(_, form):
            return _OPERATOR_SPACING[form] + (0.3 if form == "separator" else 0.75)
        case nodes.Row(items):
            return sum(map(estimate_width, items))
        case nodes.Fenced(inner, only_inline=only_inline):
            return estimate_width(inner) + (0.2 if only_inline else 1)
        case nodes.Fraction():
            return max(map(estimate_width, get_fraction_parts(math))) + 0.25
        case nodes.Scripts(base, subscript, superscript):
            return estimate_width(base) + _SCRIPT_SCALE * max(
                estimate_width(subscript), estimate_width(superscript)
            )
        case nodes.Limits(base, subscript, superscript):
            return (
                max(
                    estimate_width(base),
                    _SCRIPT_SCALE * max(estimate_width(subscript), estimate_width(superscript)),
                )
                + 0.3
            )
        case nodes.Root(inner, degree):
            return estimate_width(inner) + 1 + estimate_width(degree) / 2
        case nodes.Accent(base):
            return estimate_width(base)
        case nodes.Matrix(rows):
            column_count = max(map(len, rows), default=0)
            return sum(
                1 + max(estimate_width(cell) for row in rows for cell in row[column : column + 1])
                for column in range(column_count)
            )
    raise TypeError(math)


def break_lines(
    math: nodes.Math,
    max_width: float,
    outdent: float = 0,
    measure_width: Callable[[nodes.Math], float] = estimate_width,
) -> list[nodes.Math]:
    """Return `math` broken into the fewest lines of at most `max_width` ems, by `measure_width`.

    The first line may be wider by `outdent`.
    """
    if measure_width(math) <= max_width + outdent:
        return [math]
    lines: list[list[nodes.Math]] = [[]]
    remaining_width = max_width + outdent
    for segment in split_to_fit(math, max_width):
        if lines[-1] and measure_width(segment) > remaining_width:
            # Without an explicit ×, the new line would look like a separate formula.
            if _is_implicit_product(lines[-1][-1], segment):
                segment = nodes.build_row(nodes.Operator("×"), segment)
            lines.append([])
            remaining_width = max_width
        lines[-1].append(segment)
        remaining_width -= measure_width(segment)
    return [nodes.build_row(*line) for line in lines]


def _is_implicit_product(previous: nodes.Math, current: nodes.Math) -> bool:
    last = previous.items[-1] if isinstance(previous, nodes.Row) else previous
    first = current.items[0] if isinstance(current, nodes.Row) else current
    return isinstance(last, nodes.Fenced) and isinstance(
        first, nodes.Fenced | nodes.Identifier | nodes.Fraction
    )


def split_to_fit(math: nodes.Math, max_width: float) -> Iterator[nodes.Math]:
    """Yield the unbreakable segments of `math`, subdividing any that exceed `max_width`."""
    for segment in nodes.split_segments(math):
        if estimate_width(segment) <= max_width:
            yield segment
            continue
        items = segment.items if isinstance(segment, nodes.Row) else (segment,)
        buffer: list[nodes.Math] = []  # Keeps an operator or a function name with its operand.
        for item in items:
            parts = (
                [item]
                if estimate_width(item) <= max_width - 2
                else _linearize_math(item, max_width - 2)
            )
            if isinstance(item, nodes.Operator) and item.form == "separator" and buffer:
                yield nodes.build_row(*buffer, item)
                buffer = []
                continue
            for part in parts:
                is_after_operator = len(buffer) == 1 and isinstance(buffer[0], nodes.Operator)
                if (
                    buffer
                    and not is_after_operator
                    and estimate_width(nodes.build_row(*buffer, part)) > max_width / 2
                ):
                    yield nodes.build_row(*buffer)
                    buffer = []
                buffer.append(part)
        if buffer:
            yield nodes.build_row(*buffer)


def _linearize_math(math: nodes.Math, max_width: float) -> list[nodes.Math]:
    """Return `math` in linear notation, as segments of at most `max_width` ems where possible.

    A fraction becomes (a + b)/(c + d), and a root becomes a power.
    """
    match math:
        case nodes.Row():
            return list(split_to_fit(math, max_width))
        case nodes.Text(text):
            *words, last = text.split(" ")
            return [*(nodes.Text(word + " ") for word in words), nodes.Text(last)]
        case nodes.Fenced(inner, only_inline=True) if not isinstance(inner, nodes.Fraction):
            return _linearize_math(inner, max_width)
        case nodes.Fenced(inner, open_bracket, close_bracket) if not isinstance(
            inner, nodes.Matrix
        ):
            parts = list(split_to_fit(inner, max_width - 1))
            parts[0] = nodes.build_row(nodes.Operator(open_bracket, "tight"), parts[0])
            parts[-1] = nodes.build_row(parts[-1], nodes.Operator(close_bracket, "tight"))
            return parts
        case nodes.Fraction(numerator, denominator):
            top, bottom = (
                part if isinstance(part, nodes.Numeral) else nodes.Fenced(part)
                for part in (numerator, denominator)
            )
            return list(split_to_fit(nodes.build_row(top, nodes.Operator("/"), bottom), max_width))
        case nodes.Root(inner, degree):
            power = nodes.build_row(
                nodes.Numeral("1"), nodes.Operator("/", "tight"), degree or nodes.Numeral("2")
            )
            return _linearize_math(nodes.Scripts(nodes.Fenced(inner), superscript=power), max_width)
        case nodes.Scripts(base, nodes.Math() as subscript, None) if estimate_width(
            subscript
        ) > estimate_width(base):
            # S[A=v, B=w], as in the answer key.
            return [base, *_linearize_math(nodes.Fenced(subscript, "[", "]"), max_width)]
        case nodes.Scripts(base, subscript, superscript):
            *parts, last_part = _linearize_math(base, max_width)
            *leading, base = last_part.items if isinstance(last_part, nodes.Row) else (last_part,)
            return [*parts, nodes.build_row(*leading, nodes.Scripts(base, subscript, superscript))]
    return [math]
