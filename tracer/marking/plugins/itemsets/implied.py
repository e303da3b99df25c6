"""What a paper implies without stating it: the order of tied items, and lists of candidates."""

from collections.abc import Hashable, Iterator, Sequence

from tracer.algorithms.itemsets.model import ItemsetModel, build_frequent_name, support
from tracer.event_log.events import Choice, Finding
from tracer.formula.names import Name, SetFamily
from tracer.marking.grading.choice_replay import NO_STATEMENT
from tracer.marking.results import Line
from tracer.marking.rules import ChoiceEvidence, StudentChoice
from tracer.marking.runs import Run


def infer_position(choice: Choice, run: Run, evidence: ChoiceEvidence) -> StudentChoice | None:
    """Return the tied item of `choice` that the student's pattern bases put above the others."""
    if len(choice.best) < 2:
        return None
    above_counts = dict.fromkeys(choice.best, 0)
    for claim in evidence.answers.values():
        is_conditional = claim.name.symbol in ("PatternBase", "ConditionalTree")
        if is_conditional and isinstance(claim.answer, SetFamily):
            suffix = str(claim.name.arguments[0])
            paths = [(*path, suffix) for path in claim.answer]
            for tied_items in ([i for i in path if i in above_counts] for path in paths):
                if suffix in tied_items[1:]:
                    above_counts[suffix] += 1
    return min(above_counts, key=above_counts.__getitem__), NO_STATEMENT


def find_implied_positions(run: Run, lines: Sequence[Line]) -> Iterator[Name]:
    """Yield each position in the order, if most of the pattern bases in `run` are right."""
    bases = {f.name for f in run.findings.values() if f.name and f.name.symbol == "PatternBase"}
    if 2 * len(bases & {line.step for line in lines if line.is_credited}) > len(bases):
        yield from (choice.name for choice in run.choices)


def find_implied_steps(run: Run, credited: set[Hashable]) -> Iterator[Name]:
    """Yield each list whose members all have their supports in `credited`."""
    model: ItemsetModel = run.model
    for finding in run.log.filter_events(Finding):
        name, family = finding.name, finding.answer
        if not (name and isinstance(family, SetFamily)):
            continue
        suffix = [str(name.arguments[0])] if name.symbol == "ConditionalTree" else []
        itemsets = (model.build_set(model.encode_set([*X, *suffix])) for X in family)
        is_counted = credited.issuperset(map(support.build_name, itemsets))
        if is_counted and name.symbol in ("Candidates", "ConditionalTree"):
            yield name
    if run.algorithm.name == "fpgrowth" and build_frequent_name(1) in credited:
        # The counts of the dropped items are often left out.
        dropped = ((item,) for item in model.item_counts if (item,) not in model.frequent)
        yield from (support.build_name(model.build_set(itemset)) for itemset in dropped)
