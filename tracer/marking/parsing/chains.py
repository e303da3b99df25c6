"""Finding the chains `label = expression = … = value` in a line of a submission."""

import re
from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct, structs

from tracer.errors import TracerError
from tracer.formula.expressions import list_leaves
from tracer.marking.claims import Link
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.parsing.arithmetic import FUNCTION_WORD, Reference, parse_expression
from tracer.marking.parsing.tokens import Token, tokenize

_COPULAS = ("is", "are", "was", "be", "of", "equals", "là", "la", "bằng", ":")
_DISJUNCTIONS = ("or", "hoặc", "hoac", "hay")
_REMARK_END = re.compile(
    r"(?:(?:[=≈] ?|[^\W\d] |[,;:] )\d+(?:\.\d+)?(?: bits?)?|[=≈] ?\(?\d+/\d+\)?) ?[)}\]]$"
)
_CLAUSE_ENDS = ("separator", "arrow")


class Chain(Struct, frozen=True):
    lead_in: str
    """The text between the previous chain and the label."""
    label: str
    """The clause that names the value, without any formula."""
    links: tuple[Link, ...]
    """The last has no references. Links that cannot be parsed are left out."""
    start: int
    end: int
    is_equation: bool
    """False for a bare figure in a sentence or a cell."""
    relation: str = ""
    """The first relation sign or copula, such as `∝` or `is`."""
    error: TracerError | None = None
    """Why the result cannot be parsed."""


def parse_chains(
    text: str, word_spans: Sequence[tuple[int, int]] = (), bare_logarithm: str = "log2"
) -> list[Chain]:
    """Return the chains in `text`. `word_spans` are conditions, whose `=` starts no chain."""
    tokens = tokenize(text, word_spans)
    chains: list[Chain] = []
    first_index = index = 0
    while index < len(tokens):
        follows_relation = index > 0 and tokens[index - 1].kind == "relation"
        if not follows_relation and _is_remark_with_figure(tokens, index):
            start, end = tokens[index].start + 1, tokens[index].end - 1
            inner_spans = [(a - start, b - start) for a, b in word_spans if start <= a < end]
            lead_in = text[tokens[first_index].start : start - 1]
            for chain in parse_chains(text[start:end], inner_spans, bare_logarithm):
                chains.append(_move_chain(chain, start, lead_in))
                first_index, lead_in = index + 1, ""
        if not follows_relation and not _may_start_figure(tokens, index):
            index += 1
            continue
        spans = _find_link_spans(tokens, index)
        end_index = spans[-1][1] if spans else index + 1
        links, error = _parse_links(text, tokens, spans, bare_logarithm)
        is_equation = follows_relation or len(spans) > 1
        if (links or (error and is_equation)) and (
            follows_relation or _is_stated_figure(tokens, index, spans)
        ):
            label_tokens = tokens[first_index : index - follows_relation]
            aliases = [link.text for link in links if type(link.formula) is Reference]
            lead_in, label = _split_label(text, label_tokens, aliases)
            start = tokens[min(first_index, index)].start
            is_linked = follows_relation or (index and _is_copula(tokens[index - 1]))
            relation = tokens[index - 1].text if is_linked else ""
            end = tokens[end_index - 1].end
            chains.append(Chain(lead_in, label, links, start, end, is_equation, relation, error))
            first_index = index = end_index
        else:
            index = max(index + 1, spans[0 if links else -1][1] if spans else 0)
    return chains


def _is_remark_with_figure(tokens: Sequence[Token], index: int) -> bool:
    """Return whether the token at `index` is a remark such as `(3 No, entropy = 0.985)`."""
    token, following = tokens[index], tokens[index + 1 : index + 2]
    return (
        token.kind == "group"
        and token.text.startswith(("(", "{", "[ "))
        and not (index and tokens[index - 1].end == token.start)
        and not any(other.kind in ("relation", "operator") for other in following)
        and bool(_REMARK_END.search(token.text[-40:]))
        and (_has_name(token) or ", " in token.text)
    )


def _move_chain(chain: Chain, offset: int, lead_in: str) -> Chain:
    """Return the `chain` of a remark that starts at `offset` and follows the text `lead_in`."""
    lead_in, start, end = f"{lead_in} {chain.lead_in}", chain.start + offset, chain.end + offset
    return structs.replace(chain, lead_in=lead_in, start=start, end=end)


def _may_start_figure(tokens: Sequence[Token], index: int) -> bool:
    """Return whether arithmetic without a relation sign before it may start at `index`."""
    token, previous = tokens[index], tokens[index - 1] if index else None
    if previous and (previous.kind in ("operator", "comparison") or previous.end == token.start):
        return previous.kind in _CLAUSE_ENDS and token.kind == "number"
    if token.kind == "group":
        is_argument = previous and previous.kind == "word" and not _is_copula(previous)
        return not (is_argument or _has_name(token))
    precedes_name = any(
        t.kind == "word" and not _is_function(t) for t in tokens[index + 1 : index + 2]
    )
    if (
        previous
        and previous.kind in ("word", "group")
        and token.kind == "operator"
        and precedes_name
    ):
        return False  # y − ŷ is a name.
    return token.kind == "number" or token.text in "-−–√" or _is_function(token)


def _is_stated_figure(
    tokens: Sequence[Token], index: int, spans: Sequence[tuple[int, int]]
) -> bool:
    """Return whether the arithmetic in `spans` is a result, and not a count or a numbering."""
    start, end = spans[0]
    following = tokens[end] if end < len(tokens) else None
    if len(spans) > 1:
        return end - start > 1 or tokens[start].kind == "group" or not tokens[start].text.isdigit()
    if following and following.kind != "separator" and not index:
        return False  # 2.4 Example
    if index and _is_copula(tokens[index - 1]) and (not following or following.kind != "word"):
        return tokens[start].kind != "group" or "," not in tokens[start].text
    is_decimal = any(re.search(r"\d\.\d|^[.0],?\d|%", token.text) for token in tokens[start:end])
    is_fraction = any("/" in token.text for token in tokens[start:end])
    return is_decimal or is_fraction or (start == 0 and following is None)


def _is_copula(token: Token) -> bool:
    return token.text.casefold() in _COPULAS or token.kind == "arrow"


def _is_function(token: Token) -> bool:
    return token.kind == "word" and bool(FUNCTION_WORD.fullmatch(token.text))


def _has_name(token: Token) -> bool:
    """Return whether the group `token` holds a word that is not a function."""
    inner_tokens = tokenize(token.text[1:-1])
    return any(
        _has_name(inner)
        if inner.kind == "group"
        else inner.kind == "word" and not _is_function(inner)
        for inner in inner_tokens
    )


def _find_link_spans(tokens: Sequence[Token], index: int) -> list[tuple[int, int]]:
    """Return the token ranges of the expressions that relation signs join, from `index` on."""
    spans = []
    while (end := _find_expression_end(tokens, index)) > index:
        spans.append((index, end))
        index = end
        while index < len(tokens) and tokens[index].kind == "relation":
            index += 1
        if index == end:
            break
    return spans


def _find_expression_end(tokens: Sequence[Token], start: int) -> int:
    """Return the index after the last operand of the expression that begins at `start`."""
    end = start
    is_figure = True  # Only numbers and fractions so far.
    for index in range(start, len(tokens)):
        token, previous = tokens[index], tokens[index - 1]
        expects_operand = index == start or previous.kind == "operator" or _is_function(previous)
        is_adjacent = previous.end == token.start
        if token.kind == "operator":
            is_figure &= token.text == "/" or index == start
            continue
        if token.kind == "word" and not (expects_operand or _is_function(token)):
            following = tokens[index + 1 : index + 3]
            is_call = bool(following) and following[0].kind == "group"
            is_next_label = is_figure and following[1:] and following[1].kind == "relation"
            is_joined = is_adjacent or (is_call and following[0].start == token.end)
            is_factor = is_adjacent and previous.kind == "group"
            if (is_next_label and not is_factor) or not is_joined:
                break
        elif token.kind == "group" and not (expects_operand or is_adjacent):
            is_equation_number = is_figure and token.text[1:-1].isdigit()
            is_restated = is_figure and _is_restatement(tokens[start:index], token)
            is_remark = is_restated or _has_name(token) or re.search(r"\d[-+]?, ", token.text)
            if previous.kind != "word" and (is_equation_number or is_remark):
                break
        elif (
            token.kind == "number" and not expects_operand and previous.kind == "word"
        ) or token.kind not in ("number", "word", "group", "exponent"):
            break
        is_figure &= token.kind == "number" or (token.kind == "group" and index == start)
        end = index + 1
    return end


def _is_restatement(figure: Sequence[Token], group: Token) -> bool:
    """Return whether `group` repeats the value of `figure`, as in `9/14 (0.643)`."""
    try:
        first, second = (
            parse_expression(text) for text in ("".join(t.text for t in figure), group.text)
        )
        if any(type(leaf) is Reference for leaf in (*list_leaves(first), *list_leaves(second))):
            return False
        value, restated = evaluate_decimal(first), evaluate_decimal(second)
    except TracerError:
        return False
    return abs(value - restated) <= abs(value) / 20 or group.text.endswith("%)")


def _parse_links(
    text: str, tokens: Sequence[Token], spans: Sequence[tuple[int, int]], bare_logarithm: str
) -> tuple[tuple[Link, ...], TracerError | None]:
    """Return the links in `spans` up to the last numeric one, or the error in that one.

    A result is parsed whole or not at all, since a part of it would be marked wrong.
    """
    links: list[Link] = []
    numeric_count, error = 0, None
    for position, (start, end) in enumerate(spans, 1):
        link_text = text[tokens[start].start : tokens[end - 1].end]
        is_numeric = not any(
            _has_name(token)
            if token.kind == "group"
            else token.kind == "word" and not _is_function(token)
            for token in tokens[start:end]
        ) and not re.search(r"(?i)log[_{\d}]*$", link_text[-12:])
        try:
            formula = parse_expression(link_text, bare_logarithm)
            has_names = any(type(leaf) is Reference for leaf in list_leaves(formula))
            if not has_names:
                value = evaluate_decimal(formula)  # This refuses 9^9^9 and 1/0.
                _require_complete(text, tokens, end, value)
        except TracerError as parse_error:
            is_list = tokens[start].kind == "group" and end - start == 1
            error = parse_error.with_traceback(None) if is_numeric and not is_list else error
            continue
        links.append(Link(link_text, formula, position))
        if not has_names:
            numeric_count, error = len(links), None
    return () if error else tuple(links[:numeric_count]), error


def _require_complete(text: str, tokens: Sequence[Token], end: int, value: Decimal) -> None:
    """Refuse the `value` that ends before `end` if what follows continues or corrects it."""
    match tokens[end : end + 2]:
        case [Token(kind="operator"), Token(kind="other" | "number" | "operator"), *_]:
            is_complete = False
        case [Token(text="." | "x"), Token(kind="operator")] | [Token(text="x" | "×" | "+" | "*")]:
            is_complete = False
        case [Token(text=word), Token(kind="number") as other] if word.casefold() in _DISJUNCTIONS:
            alternative = evaluate_decimal(parse_expression(other.text))  # As in 0.9 or 90%.
            is_complete = abs(alternative - value) <= abs(value) / 100
        case [Token(text=".") as stop, Token(kind="number")] if stop.kind == "other" or not value:
            is_complete = False
        case [Token(text="(" | "[" | "\ufffc") as token, *_]:
            is_complete = token.text != "\ufffc" and token.start > tokens[end - 1].end
        case _:
            is_complete = True
    if not is_complete:
        raise TracerError("marking.bad_arithmetic", text=text[tokens[end - 1].start :][:80])


def _split_label(text: str, tokens: Sequence[Token], aliases: Sequence[str]) -> tuple[str, str]:
    """Return the lead-in and the label in `tokens`. `aliases` are other names in the chain."""
    end = len(tokens)
    while end and (tokens[end - 1].kind in _CLAUSE_ENDS or _is_copula(tokens[end - 1])):
        end -= 1
    start = max((i + 1 for i in range(end) if tokens[i].kind in _CLAUSE_ENDS), default=0)
    pieces: list[list[Token]] = [[]]
    for token in tokens[start:end]:
        if token.kind == "relation":
            pieces.append([])
        else:
            pieces[-1].append(token)
    names = [
        text[piece[0].start : piece[-1].end]
        for index, piece in enumerate(pieces)
        if piece and not (index and any(t.kind == "operator" or t.text[0] in "Σ∑" for t in piece))
    ]
    lead_in = text[tokens[0].start : tokens[start - 1].end] if start else ""
    return lead_in, " = ".join([*names, *aliases])
