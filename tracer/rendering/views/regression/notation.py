"""The textbook notation of least squares."""

from collections.abc import Sequence

from tracer.algorithms.regression.design_matrix import (
    DesignMatrix,
    Monomial,
    parse_monomial,
)
from tracer.document.math import nodes as math_nodes
from tracer.formula.expressions import multiply_terms
from tracer.formula.names import Label, Name
from tracer.rendering.context import RenderContext
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import Notation, format_summation, format_variable


class RegressionNotation(Notation):
    """Short names: ∑xy, x̄ and b₁ for Sum(xy), Mean(x) and Coefficient(A)."""

    def __init__(
        self, context: RenderContext, design: DesignMatrix, unknowns: Sequence[Name]
    ) -> None:
        super().__init__(context.render_options)
        self._unknowns = unknowns
        # A log-transformed variable is upper case, so that the text never says that y is ln(y).
        self._log_variables = [
            variable
            for variable in design.log_variables
            if design.columns[variable].name != variable.upper()
        ]
        self.y = self.format_design_variable("y")
        self.y_hat = math_nodes.Accent(self.y, "hat")

    def format_design_variable(self, name: str) -> math_nodes.Math:
        symbol = name[0].upper() if name in self._log_variables else name[0]
        return format_variable(symbol, int(name[1:])) if name[1:] else format_variable(symbol)

    def format_monomial(self, variables: Monomial) -> math_nodes.Math:
        powers = (
            (Symbol(self.format_design_variable(variable)), variables.count(variable))
            for variable in dict.fromkeys(variables)
        )
        return lay_out_symbols(multiply_terms(x**power if power > 1 else x for x, power in powers))

    def format_name(self, name: Name) -> math_nodes.Math:
        if name in self._unknowns:
            return format_variable("b", self._unknowns.index(name))
        match name.symbol, name.arguments:
            case "Sum", (Label() as variables,):
                return format_summation(self.format_monomial(parse_monomial(variables)))
            case "Mean", (Label(text),):
                return math_nodes.Accent(self.format_design_variable(text), "bar")
            case "Multiplier", (int(i), int(step)):
                return format_variable("m", i, step)
            case "Fitted", (int(row),):
                return math_nodes.Scripts(self.y_hat, math_nodes.Numeral(str(row)))
            case "Residual", (int(row),):
                return format_variable("e", row)
            case "Count" | "Factor", ():
                return format_variable("n" if name.symbol == "Count" else "a")
            case "R2", ():
                return math_nodes.Scripts(format_variable("R"), superscript=math_nodes.Numeral("2"))
        return super().format_name(name)
