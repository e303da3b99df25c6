"""The labels that Word's automatic numbering displays, such as `b)` and `Câu 2.`."""

import re
from xml.etree.ElementTree import Element

from tracer.readers.block_builder import parse_count

_PART_LETTERS = "abcdefgh"
_QUESTION_TEMPLATE = re.compile(r"([^\W\d_][^%]{0,20})%\d[.:)]?\s*")


class Numbering:
    """The counters of the lists in `root`, the numbering part of a docx file."""

    def __init__(self, root: Element) -> None:
        lists = {item.get("abstractNumId"): item for item in root.findall("abstractNum")}
        self._definitions = {
            instance.get("numId"): (lists[list_id], instance)
            for instance in root.findall("num")
            if (list_id := _get_value(instance, "abstractNumId")) in lists
        }
        self._levels_by_style = {
            style: (instance_id, level.get("ilvl", "0"))
            for instance_id, (definition, _) in reversed(self._definitions.items())
            for level in definition[:20]
            if (style := _get_value(level, "pStyle"))
        }
        self._counters: dict[Element, dict[int, int]] = {}
        self._started_levels: set[tuple[str | None, int]] = set()

    def count_paragraph(self, paragraph: Element) -> str:
        """Advance the list of `paragraph`. Return its label if that names a question or a part."""
        instance_id, level_id = self._levels_by_style.get(
            _get_value(paragraph, "pPr/pStyle"), ("", "0")
        )
        instance_id = _get_value(paragraph, "pPr/numPr/numId") or instance_id
        if instance_id not in self._definitions:
            return ""
        index = min(parse_count(_get_value(paragraph, "pPr/numPr/ilvl") or level_id, 0), 8)
        definition, instance = self._definitions[instance_id]
        override_path = f"lvlOverride[@ilvl='{index}']"
        levels = instance.findall(f"{override_path}/lvl") or definition.findall(
            f"lvl[@ilvl='{index}']"
        )
        if not levels:
            return ""
        counters = self._counters.get(definition, {})
        number = (
            counters[index] + 1
            if index in counters
            else parse_count(_get_value(levels[0], "start"))
        )
        if (instance_id, index) not in self._started_levels:
            self._started_levels.add((instance_id, index))
            number = parse_count(_get_value(instance, f"{override_path}/startOverride"), number)
        outer_counters = {level: count for level, count in counters.items() if level < index}
        self._counters[definition] = outer_counters | {index: number}
        return _format_label(levels[0], number)


def _format_label(level: Element, number: int) -> str:
    """Return the label of the item `number` of the list `level`, or "" for an ordinary list."""
    number_format = _get_value(level, "numFmt")
    if number_format == "lowerLetter" and 1 <= number <= len(_PART_LETTERS):
        return f"{_PART_LETTERS[number - 1]})"
    match = _QUESTION_TEMPLATE.fullmatch(_get_value(level, "lvlText"))
    return f"{match[1]}{number}." if match and number_format == "decimal" else ""


def _get_value(element: Element, path: str) -> str:
    child = element.find(path)
    return "" if child is None else child.get("val", "")
