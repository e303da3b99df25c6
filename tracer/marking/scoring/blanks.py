"""The steps of a solution, and which of their names reveal a decision."""

import re
from collections.abc import Hashable, Iterator
from functools import lru_cache

from msgspec import Struct, structs

from tracer.event_log.events import Choice, Conclusion, Finding, Log
from tracer.formula.names import Label, Name, Premise, Rule, SetValue, format_answer
from tracer.formula.quantities import Quantity
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.results import RULES, Part
from tracer.marking.rules import DEFAULT_RULES, MarkingRules
from tracer.messages import format_message
from tracer.readers.blocks import TextDocument
from tracer.rendering.answer_key import iter_key_entries
from tracer.rendering.translator import Translator
from tracer.table.conditions import Condition, Subset
from tracer.table.model import Table

_SET_RULE_PATTERN = "IF {…} THEN {…}"
_ELLIPSIS = Label("…")


class Blank(Struct, frozen=True):
    """One line of the answer key, without its answer."""

    name: Name | None
    """None for a rule."""
    text: str
    """The name in the answer notation; for a rule, the whole rule."""
    kind: str
    """`figure`, `choice`, `finding` or `rule`."""
    is_secret: bool
    """Whether its name reveals a decision, as the name of a subset deep in the tree does."""
    step: Hashable
    is_optional: bool = False
    part: Part = "working"

    @property
    def symbol(self) -> str:
        return self.name.symbol if self.name else RULES


def list_blanks(log: Log, rules: MarkingRules = DEFAULT_RULES) -> list[Blank]:
    """Return a blank for each line of the answer key of `log`. `rules` sets `is_optional`."""
    key_event_ids = set(map(id, iter_key_entries(log)))
    blanks_by_step: dict[Hashable, Blank] = {}
    has_split = has_rule = has_working = False
    cuts: set[Condition] = set()
    is_open_ended = _is_open_ended(log)
    has_itemsets = log.header.table.transactions is not None
    unused, optional_names = _find_unused_keys(log, rules), rules.find_optional_names(log)
    for event in log.events:
        if id(event) in key_event_ids:
            assert isinstance(event, Quantity | Choice | Finding)
            part = _get_part(event, has_working)
            has_working |= part == "working" and not _is_result(event)
            if (name := event.name) is None:
                assert isinstance(event, Finding)
                step = get_canonical_key(
                    event.answer.premise if isinstance(event.answer, Rule) else event.answer
                )
                blanks_by_step[step] = Blank(
                    None, format_answer(event.answer), "rule", True, step, part=part
                )
                has_rule = True
            else:
                is_secret = any(
                    (
                        isinstance(argument, Subset)
                        and (has_split or not cuts.isdisjoint(argument.conditions))
                    )
                    or (isinstance(argument, Condition) and argument in cuts)
                    or (has_itemsets and argument != 1)  # Every other name follows from L₁.
                    or (
                        isinstance(argument, Label)
                        and has_rule
                        and Name(argument.text) in log.choices
                    )
                    for argument in name.arguments
                )
                is_secret |= is_open_ended and (_get_iteration(event) or 0) > 1
                kind = {Quantity: "figure", Choice: "choice"}.get(type(event), "finding")
                is_optional = isinstance(event, Quantity) and (
                    event.quantity_type in rules.optional_families or event.key in unused
                )
                is_optional |= name in optional_names
                blanks_by_step[name] = Blank(
                    name, str(name), kind, is_secret, name, is_optional, part
                )
        if isinstance(event, Choice) and not isinstance(event.chosen, Premise):
            has_split |= event.is_in_key and len(event.name.arguments) == 1
            cuts |= {event.chosen} if isinstance(event.chosen, Condition) else set()
    return list(blanks_by_step.values())


def _is_result(entry: Quantity | Choice | Finding) -> bool:
    return isinstance(entry, Quantity) and entry.quantity_type.is_result


def _get_part(entry: Quantity | Choice | Finding, follows_working: bool) -> Part:
    """Return the part of the default score that `entry` belongs to.

    A result that precedes all working, such as a prior probability, is an input to the working.
    """
    if isinstance(entry, Conclusion) or (follows_working and _is_result(entry)):
        return "answer"
    return "decisions" if isinstance(entry, Choice) else "working"


def _find_unused_keys(log: Log, rules: MarkingRules) -> set[str]:
    """Return the keys of the `optional_if_unused` quantities in `log` that no formula uses."""
    optional_keys = {
        key
        for key, quantity in log.quantities.items()
        if quantity.quantity_type in rules.optional_if_unused
    }
    if not (optional_keys and log.header.table.objects):
        return set()
    return optional_keys - {
        operand.key for quantity in log.quantities.values() for operand in quantity.inputs
    }


def _get_iteration(event: object) -> int | None:
    """Return the epoch or other iteration number of `event`, if it has one."""
    if isinstance(event, Quantity) and event.quantity_type.parameters[:2] == ("model", "number"):
        number: int = event.arguments[1]
        return number
    return None


def _is_open_ended(log: Log) -> bool:
    """Return whether the iteration count is itself a result in `log`, as a perceptron's is."""
    last_iteration = max(
        (_get_iteration(quantity) or 0 for quantity in log.quantities.values()), default=0
    )
    results = (
        quantity
        for quantity in log.quantities.values()
        if quantity.quantity_type.is_result and not quantity.name.arguments
    )
    return last_iteration > 0 and any(quantity.quantity_type.bounds[0] == 1 for quantity in results)


def format_blank_sheet(log: Log, translator: Translator) -> str:
    """Return the answer sheet for `log`. Secret names appear only as patterns in comments."""
    heading = f"# {translator.format_plain('marking.blank_heading')}"
    lines = list_sheet_lines(list_blanks(log), log.header.table, translator)
    return "".join(f"{line}\n" for line in (heading, *lines))


def list_sheet_lines(blanks: list[Blank], table: Table, translator: Translator) -> list[str]:
    """Return a line to fill in for each public one of `blanks`, then the others' patterns."""
    lines = [f"{blank.text} = " for blank in blanks if not blank.is_secret]
    if patterns := list(dict.fromkeys(generate_patterns(blanks, table))):
        lines += [
            *[""] * bool(lines),
            f"# {translator.format_plain('marking.blank_go_on')}",
            *(f"# {pattern}" for pattern in patterns),
        ]
    return lines


def uncomment_filled_patterns(document: TextDocument) -> TextDocument:
    """Return `document` with each pattern of a sheet that was filled in after its `#` as a line."""
    instructions = {format_message("marking.blank_go_on", lang) for lang in ("en", "vi")}
    new_blocks, is_in_patterns = [], False
    for block in document.blocks:
        is_filled = False
        if block.kind == "heading":
            is_pattern = is_in_patterns and ("=" in block.text or "{" in block.text)
            is_filled = is_pattern and not re.search(r"…|\.\.\.", block.text)
            is_in_patterns = is_pattern or block.text in instructions
        new_blocks.append(structs.replace(block, kind="paragraph", depth=0) if is_filled else block)
    return structs.replace(document, blocks=tuple(new_blocks))


def generate_patterns(all_blanks: list[Blank], table: Table) -> Iterator[str]:
    """Yield name patterns for `all_blanks`, public ones too, so as not to reveal the depth."""
    if not any(blank.is_secret for blank in all_blanks):
        return
    for blank in all_blanks:
        is_numbered = blank.name and blank.name.arguments and type(blank.name.arguments[0]) is int
        if (
            blank.name
            and (blank.is_secret or not is_numbered)
            and (pattern := _build_pattern(blank.name, table.transactions is not None))
        ):
            yield f"{pattern} = …"
    if any(blank.name is None for blank in all_blanks):
        target = table.target_column
        yield f"IF … AND … THEN {format_answer(target.name)}=…" if target else _SET_RULE_PATTERN


@lru_cache(maxsize=1024)
def _build_pattern(name: Name, has_items: bool) -> Name | None:
    first = name.arguments[0] if name.arguments else None
    if isinstance(first, SetValue):
        return structs.replace(name, arguments=(Label("{…}"),) * len(name.arguments))
    if isinstance(first, Subset):
        placeholder = Label("S[…=…]")
    elif isinstance(first, Label) and first.text.startswith("R"):
        placeholder = Label("R…")
    elif isinstance(first, int) or (has_items and isinstance(first, str)):
        placeholder = _ELLIPSIS
    else:
        return None
    return structs.replace(name, arguments=(placeholder, *[_ELLIPSIS] * (len(name.arguments) - 1)))
