"""The MathML that browsers need in order to scale and space text."""

from tracer.document.math import nodes
from tracer.document.math.mathml import format_mathml


def test_text_subscript_has_a_parent_that_firefox_scales():
    math = nodes.Scripts(nodes.Identifier("S"), nodes.Text("Nắng"), None)
    assert "<msub><mi>S</mi><mrow><mtext>Nắng</mtext></mrow></msub>" in format_mathml(math, False)


def test_operator_before_text_is_not_in_a_row_of_its_own():
    math = nodes.Row((nodes.Identifier("m"), nodes.Operator("=", "infix"), nodes.Text("A")))
    assert "=</mo><mtext>A</mtext></math>" in format_mathml(math, False)
