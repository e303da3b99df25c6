"""How papers write an SVM: vectors, systems of equations, hyperplanes and tables of rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from math import sumprod

from msgspec import structs

from tracer.algorithms.svm.algorithm import (
    SUPPORT_VECTORS,
    bias,
    constraint,
    multiplier,
    norm,
    weight,
)
from tracer.errors import TracerError
from tracer.formula.expressions import Number
from tracer.formula.names import Name, SetValue
from tracer.marking.claims import AnswerClaim, Link, NumericClaim, ParsedLine, Prose, Unread
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.resolved import build_resolved_block
from tracer.marking.parsing.sentences import MAX_LINE_LENGTH, join_continuations, split_sentences
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.conclusions import remove_class_clues
from tracer.marking.plugins.labelled_figures import LabelledNotation, remove_text_plots
from tracer.marking.plugins.svm import support_vectors
from tracer.marking.plugins.svm.decisions import read_class_decisions
from tracer.marking.plugins.svm.equations import LinearEquation, find_scale, parse_equation
from tracer.marking.plugins.svm.symbols import (
    SymbolResolver,
    is_constraint_label,
    normalize_symbols,
    spell_norm,
    split_vector,
)
from tracer.marking.plugins.vector_layouts import build_equation, build_row_blocks, group_tables
from tracer.marking.plugins.vocabulary import list_word_keys
from tracer.marking.runs import Run
from tracer.readers.blocks import Block

_UNVERIFIED = "svm.unverified_equation"
_CLAUSE_SEPARATORS = (",", ";", "⇒", "=>", "→", "->", "⟹", "⇔", "<=>", "and", "và", "or", "hay")
_GENERAL_FORMULA = re.compile(r"[Σ∑]|[αysx][ij]\b|w ?[·.*]? ?x ?\+ ?b ?[=≥≤<>]+ ?[-+±]?[01]$")
_NAMED_SUPPORT = re.compile(rf"{SUPPORT_VECTORS} ?=[^(]*$")
_FINAL_FIGURE = re.compile(r"= ?[-+−–]?[\d.,/]+(?: +\(\d\))?$")
_MAX_LISTED_LINES, _MAX_KNOWN_ROWS = 12, 40


class SvmNotation(LabelledNotation):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._resolver = SymbolResolver(run.model)
        self._model = self._resolver.model
        self._parameters = [*self._model.get_weights(), self._model.get_quantity(bias)]

    def resolve_label(self, label: str) -> Name | None:
        return self._resolver.resolve_label(label)

    @cached_property
    def _known_values(self) -> set[float]:
        """The labels, cells, dot products and values of f, ‖w‖² and half the margin."""
        points, length = self._resolver.points[:_MAX_KNOWN_ROWS], float(norm(self._model))
        weights, intercept = self._model.float_parameters
        vectors = [
            self._resolver.points[row - 1] for row in self._model.margin_rows[:_MAX_KNOWN_ROWS]
        ]
        products = {sumprod(p, q) + extra for p in vectors for q in vectors for extra in (0, 1)}
        values = {sumprod(weights, point) + intercept for point in points}
        cells = {abs(cell) for point in points for cell in point}
        return {0, 1, length**2, length**2 / 2, 1 / length, *cells, *map(abs, products | values)}

    def is_known_value(self, value: float, tolerance: float) -> bool:
        return any(abs(abs(value) - known) <= tolerance for known in self._known_values)

    def is_named_answer(self, observation: Observation) -> bool:
        """Return whether `observation` is a named answer; `rewrite_blocks` reads other lists."""
        is_list = "support" in list_word_keys("svm_word", observation.label)
        is_exact = _NAMED_SUPPORT.match(observation.text)
        return bool(is_exact or not is_list) and super().is_named_answer(observation)

    def rewrite_blocks(self, blocks: Sequence[Block]) -> list[Block]:
        """Return `blocks`, with vectors, support vectors and tables in the answer notation."""
        if any(len(block.text) > MAX_LINE_LENGTH for block in blocks):
            return list(blocks)
        spelled = [structs.replace(block, text=spell_norm(block.text)) for block in blocks]
        lines = join_continuations(self._separate_equations(remove_text_plots(spelled)))
        blocks = self._add_support_claims(list(lines))
        rewritten: list[Block] = []
        for group in group_tables(blocks):
            if type(group[0]) is not Block or (group[0].kind == "heading" and group[0].depth <= 1):
                rewritten += group
            elif group[0].kind == "row":
                rewritten += self._rewrite_table(group)
            else:
                rewritten += self._rewrite_line(group[0])
        return rewritten

    def _separate_equations(self, blocks: Sequence[Block]) -> Iterator[Block]:
        """Yield `blocks`, resolving each equation whose minus sign would continue the last line."""
        for previous, block in zip([None, *blocks], blocks, strict=False):
            is_after_result = previous and _FINAL_FIGURE.search(previous.text[-40:])
            is_signed = block.kind != "row" and block.text.lstrip().startswith(("-", "−", "–"))
            if (
                is_after_result
                and is_signed
                and parse_equation(block.text, self._resolver.attributes)
            ):
                yield _build_unverified_block(block.line_number, block.text)
            else:
                yield block

    def _find_named_rows(self, lines: Sequence[Block | ParsedLine]) -> dict[str, int]:
        return {
            name: row
            for line in lines
            for name, row in self._resolver.find_named_rows(line.text[:MAX_LINE_LENGTH]).items()
        }

    def _add_support_claims(self, blocks: Sequence[Block]) -> list[Block]:
        """Return `blocks`, with a claim after each list of support vectors of both classes."""
        named_rows, rows = self._find_named_rows(blocks), list[int]()
        extended: list[Block] = []
        for index, block in enumerate(blocks):
            extended.append(block)
            if block.text.startswith("#") or _NAMED_SUPPORT.match(block.text):
                continue
            following = blocks[index : index + _MAX_LISTED_LINES]
            rows += support_vectors.read_support_rows(
                self._resolver, self.finder, following, named_rows
            )
            if len({self._model.signs[row - 1] for row in rows}) == 2:
                claim = AnswerClaim(SUPPORT_VECTORS, SetValue(tuple(sorted(set(rows)))))
                extended.append(build_resolved_block(block.line_number, block.text, claim))
                rows = []
        return extended

    def _rewrite_table(self, rows: Sequence[Block]) -> Iterator[Block]:
        """Yield the claims in the columns of multipliers and constraints, or else `rows`."""
        if all("=" in cell for row in rows for cell in row.cells if cell):  # Equations in a grid.
            for row in rows:
                for cell in filter(None, row.cells):
                    yield from self._rewrite_line(Block("equation", row.line_number, cell))
            return
        header, *body = rows
        columns = {
            index: constraint if is_constraint_label(title) else multiplier
            for index, title in enumerate(header.cells)
            if is_constraint_label(title) or normalize_symbols(title) in ("α", "αi", "alpha")
        }
        numbers = [self._find_row_number(row) for row in body]
        if not columns or not any(numbers):
            yield from rows
            return
        for row, number in zip(body, numbers, strict=True):
            equations = [
                build_equation(row.line_number, quantity_type.build_name(number), value)
                for index, quantity_type in columns.items()
                if number and (value := re.split("[≥>✓]", "".join(row.cells[index : index + 1]))[0])
            ]
            yield from build_row_blocks(row, equations)

    def _find_row_number(self, row: Block) -> int | None:
        """Return the training row that the table row `row` has by its values, label or number."""
        for _, point in self._resolver.iter_points(normalize_symbols(" ".join(row.cells[:2]))):
            if point in self._resolver.row_by_point and "=" not in "".join(row.cells[:2]):
                return self._resolver.row_by_point[point]
        number = re.fullmatch(r"[^\W\d]?(\d{1,8})", normalize_symbols(row.cells[0]))
        copied_row: int | None = self.finder.match_training_row(row.cells)[0]
        return copied_row or (int(number[1]) if number else None)

    def _rewrite_line(self, block: Block) -> list[Block]:
        """Return `block`, split into clauses if any of them is a vector or an equation."""
        clauses = [
            clause
            for column in re.split(r"(?<=[^\s=]) {3,}(?=[^\s=(])", block.text)
            for sentence in split_sentences(column)
            for clause in split_top_level(sentence, _CLAUSE_SEPARATORS)
        ]
        results = [self._rewrite_clause(block.line_number, clause) for clause in clauses]
        if not any(results):
            return [block]
        return [
            item
            for clause, result in zip(clauses, results, strict=True)
            for item in result or [Block("paragraph", block.line_number, clause)]
        ]

    def _rewrite_clause(self, line_number: int, clause: str) -> list[Block]:
        """Return the blocks that replace `clause`, or [] if the general reader is to read it."""
        text, dimension = normalize_symbols(clause).strip(" ."), len(self._parameters) - 1
        first, *others = split_top_level(text, "=≈")
        if not others and _GENERAL_FORMULA.search(text):
            return [build_resolved_block(line_number, clause, Prose())]
        if not others:
            return []
        components = split_vector(others[-1], (dimension, dimension + 1))
        if components and re.search(r"\bw$|\(w, ?b\)$", first):
            pairs = zip(self._parameters, components, strict=False)
            return [build_equation(line_number, quantity.key, value) for quantity, value in pairs]
        counts = (self.table.size, len(self._model.multipliers), len(self._model.margin_rows))
        if first.endswith("α") and (values := split_vector(others[-1], counts)):
            return [build_equation(line_number, f"α{k}", text) for k, text in enumerate(values, 1)]
        is_named_point = components and re.search(r"[^\W\d]\d*$", first)
        if is_named_point or self._describes_instance(text):
            return [build_resolved_block(line_number, clause, Prose())]
        if parse_equation(clause, self._resolver.attributes):
            return [_build_unverified_block(line_number, clause)]
        if _GENERAL_FORMULA.search(text) and not self.resolve_label(first):
            return [build_resolved_block(line_number, clause, Prose())]
        return []

    def _describes_instance(self, clause: str) -> bool:
        """Return whether `clause` only gives an attribute an instance's value, as in `x1 = 4`."""
        is_boundary = "boundary" in list_word_keys("svm_word", clause)
        conditions = (
            f" {A} = {value}" for x in self.table.objects for A, value in x.values.items()
        )
        return (
            not is_boundary
            and f" {clause}".endswith(tuple(conditions))
            and not re.search("[-+]", clause.partition("=")[0])
        )

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        remove_class_clues(items)
        return super().revise_items(items)

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        """Return `lines`, with equations verified and any valid multipliers as the solution's."""
        claims = [line.statement for line in lines if isinstance(line.statement, NumericClaim)]
        results = {claim.name: claim.links[-1] for claim in claims}
        figures = {
            int(str(name.arguments[0])): _describe_result(link)
            for name, link in results.items()
            if name.symbol == multiplier.symbol
        }
        row_by_subscript, is_valid = support_vectors.assign_multipliers(
            self._resolver, figures, self._find_named_rows(lines)
        )
        stated = {name: _describe_result(link)[0] for name, link in results.items()}
        revised: list[ParsedLine] = []
        for line in lines:
            match line.statement:
                case NumericClaim(Name(multiplier.symbol, (int(subscript),))) as claim:
                    claim = self._renumber_multiplier(claim, row_by_subscript[subscript], is_valid)
                    revised.append(structs.replace(line, statement=claim))
                case AnswerClaim(name, SetValue(members)) if support_vectors.is_sufficient_support(
                    self._model, list(map(int, members))
                ):
                    answer = SetValue(tuple(self._model.multipliers))
                    revised.append(structs.replace(line, statement=AnswerClaim(name, answer)))
                case Unread(reason) if reason.key == _UNVERIFIED:
                    revised += self._verify_equation(line, stated, row_by_subscript)
                case _:
                    revised.append(line)
        return read_class_decisions(self, self._model, revised)

    def _renumber_multiplier(self, claim: NumericClaim, row: int, is_valid: bool) -> NumericClaim:
        """Return `claim` as one about `row`; with the solution's value if `is_valid`."""
        result, quantity = claim.links[-1], multiplier(self._model, row)
        value, error = _describe_result(result)
        if is_valid and abs(value - float(quantity)) > error:
            link = structs.replace(result, formula=quantity.formula)
            return NumericClaim(quantity.name, multiplier, (link,))
        return structs.replace(claim, name=quantity.name)

    def _verify_equation(
        self, line: ParsedLine, stated: Mapping[Name, float], row_by_subscript: Mapping[int, int]
    ) -> list[ParsedLine]:
        """Return `line` as prose if its equation holds for the true or the `stated` values."""
        equation = parse_equation(line.text, self._resolver.attributes)
        assert equation
        true_values = list(map(float, self._parameters))
        own_values = [stated.get(item.name, float(item)) for item in self._parameters]
        if equation.is_hyperplane:
            has_weights = any(name.symbol == weight.symbol for name in stated)
            return self._read_hyperplane(line, equation, (true_values, own_values), has_weights)
        multipliers = self._model.multipliers
        numberings = (
            row_by_subscript,
            dict(enumerate(multipliers, 1)),
            {r: r for r in multipliers},
        )
        alphas = [
            {f"α{k}": stated[multiplier.build_name(k)] for k in row_by_subscript},
            *(
                {f"α{k}": float(multipliers.get(row, 0)) for k, row in rows.items()}
                for rows in numberings
            ),
        ]
        symbols = [*(f"w{index}" for index in range(1, len(true_values))), "b"]
        is_verified = any(
            equation.is_satisfied_by(values | dict(zip(symbols, parameters, strict=True)))
            for values in alphas
            for parameters in (true_values, own_values)
        )
        return [structs.replace(line, statement=Prose()) if is_verified else line]

    def _read_hyperplane(
        self,
        line: ParsedLine,
        equation: LinearEquation,
        references: Sequence[Sequence[float]],
        has_weights: bool,
    ) -> list[ParsedLine]:
        """Return `line` as prose if it is the boundary or an edge for one of `references`.

        Unless the paper `has_weights`, a decision function's coefficients state w and b.
        """
        coefficients = equation.compute_coefficients(len(self._parameters) - 1)
        if coefficients is None:
            return [line]
        scales = [
            find_scale(coefficients, [*weights, intercept + offset])
            for *weights, intercept in references
            for offset in (0, 1, -1)
        ]
        is_canonical = scales[0] is not None and abs(scales[0] - 1) < 0.02
        if not has_weights and (is_canonical or (equation.is_function and not any(scales[1:3]))):
            values = (Decimal(f"{value:.6g}") for value in coefficients)
            return [
                structs.replace(
                    line, statement=NumericClaim(item.name, item.quantity_type, (link,))
                )
                for item, value in zip(self._parameters, values, strict=True)
                for link in [Link(str(value), Number(value), 1)]
            ]
        return [structs.replace(line, statement=Prose()) if any(scales) else line]


def _build_unverified_block(line_number: int, text: str) -> Block:
    """Return the equation `text` as a line that `revise_lines` is to verify."""
    return build_resolved_block(line_number, text, Unread(TracerError(_UNVERIFIED, word=text[:80])))


def _describe_result(link: Link) -> support_vectors.Figure:
    """Return the value of `link`, and one unit of its last decimal if it has at least two."""
    decimals = len(match[1]) if (match := re.search(r"[.,](\d{2,})$", link.text)) else 9
    return float(evaluate_decimal(link.formula)), 10.0**-decimals
