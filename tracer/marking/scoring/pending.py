"""The missing steps that unread lines could earn, and an upper bound on their weight."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache

from tracer.formula.names import Name
from tracer.marking.results import RULES, Line, sum_weights
from tracer.marking.runs import Run
from tracer.marking.scoring.scheme import Scheme, ScoredSteps

_MAX_SIMULATED_STEPS = 200
"""Simulation is quadratic, so with more possible steps a line may earn every missing one."""


def find_pending_steps(
    run: Run, scheme: Scheme, steps: ScoredSteps, lines: Sequence[Line], held_steps: set[Hashable]
) -> tuple[set[Hashable], Fraction]:
    """Return the missing `steps` that the unread `lines` could earn, and their most weight.

    A line may be any of its candidates that is missing, or else any missing step. One picture or
    sentence may hold any number of the `held_steps`.
    """
    unread_lines = [line for line in lines if line.verdict == "unread"]
    missing = frozenset(key for key, step in steps.items() if step.state == "not attempted")
    if not (missing and (unread_lines or held_steps)):
        return set(), Fraction(0)

    def sum_steps(keys: frozenset[Hashable] | set[Hashable]) -> Fraction:
        return sum_weights(steps[key] for key in keys)

    @cache
    def simulate_line(options: frozenset[Hashable]) -> tuple[frozenset[Hashable], Fraction]:
        """Return the steps that a right line could earn as any of `options`, and the most."""
        if len(options) > _MAX_SIMULATED_STEPS:
            return missing, sum_steps(missing)
        outcomes = [missing & run.get_cached(_find_earned_steps, scheme, key) for key in options]
        return frozenset().union(*outcomes), max(map(sum_steps, outcomes), default=Fraction(0))

    if held_steps >= missing:
        return set(missing), sum_steps(missing)
    missing_by_text = {steps[key].text: key for key in missing}
    missing_rules = frozenset(key for key in missing if steps[key].symbol == RULES)
    pending = held_steps | simulate_line(frozenset(held_steps))[0]
    if not all(line.is_rule for line in unread_lines):  # With working, answers imply steps.
        pending |= missing & scheme.find_implied_steps(run, lines)
    weight = sum_steps(pending)
    for line in unread_lines:
        named = frozenset(
            missing_by_text[name] for name in line.candidates if name in missing_by_text
        )
        line_steps, line_weight = simulate_line(missing_rules if line.is_rule else named or missing)
        pending |= line_steps
        weight += line_weight
    return pending, min(weight, sum_steps(pending))


def _find_earned_steps(run: Run, scheme: Scheme, step: Hashable) -> frozenset[Hashable]:
    """Return `step`, and the steps that one right line for it implies."""
    name = step if isinstance(step, Name) else None
    quantity = run.find_logged(name) if name else None
    line = Line(number=0, text="", verdict="right", name=name, step=step, quantity=quantity)
    return frozenset({step, *scheme.find_implied_steps(run, [line])})
