"""Reading the lines of a paper on itemsets into groups of entries, keeping the current topic."""

import re
from collections.abc import Iterator

from tracer.errors import TracerError
from tracer.formula.names import Name
from tracer.marking.claims import AnswerClaim, ParsedLine, Statement, Unfilled, Unread
from tracer.marking.plugins.itemsets.entries import (
    ARROW,
    Entry,
    EntryParser,
    split_top_level,
    strip_brackets,
)
from tracer.marking.plugins.itemsets.figures import find_measure_words, read_tail
from tracer.marking.plugins.itemsets.groups import Group, Source
from tracer.marking.plugins.itemsets.topics import (
    LEVEL_SYMBOL,
    Topic,
    describe_topic,
    find_keys,
    find_words,
)

_KEY_NAME = re.compile(
    r"(?i)(?:(Candidates|Frequent|Item|PatternBase|ConditionalTree) ?\((.+?)\)|(Maximal|Closed))"
    r" ?= ?(.*)"
)
_KEY_KINDS = {"patternbase": "base", "conditionaltree": "conditional_tree"}
_LEAD = re.compile(
    r"(?i)(?:[\s•●▪*+–-]|[=-]>|[→⇒⟹∴])*(?:(?:r|rule|luật) ?_?\{?\d+\}? ?[:.)]|\d+[.)] )? *"
)
_RELATION = re.compile(r"(?<![<>=])=(?![=>])|:| (?:is|are|là|gồm|include|includes) ")
_NEXT_LIST = re.compile(rf"(?:[;,] | (?:[=-]>|[→⇒⟹]) ?|(?<=\}}) )(?={LEVEL_SYMBOL.pattern} ?=)")
_ITEM_MENTION = re.compile(
    r"(?i)(?:\b(?:for|of|item|suffix|with|in|on|mining|của|cho|với|xét|bằng|mục|tố|nút)\b:? |\()"
    r"(?=(\{[^{}]*\}|[^():=]+))"
)
_TREE_LINE = re.compile(r"[├└│]|\|-|^\W*(?i:null|root)\b|^[\s/\\|]+$")
_LETTER_CALL = re.compile(r"(?<![\w=/(] )(?<![\w=/(])([scSC])(?=\()")
_CALCULATION = re.compile(r"(?<![<>])[=≈:] ?\(?\d[\d.,]*\)?(?: ?%|/\(?\d| ?$)")
_BRACKETED_ARGUMENT = re.compile(
    r" ?_?(\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]|\{(?:[^{}]|\{[^{}]*\})*\})(?= ?(?:[=≈:]|is|là))"
)
_WORDED_ARGUMENT = re.compile(
    r"(?i) (?:(?:of|for|của) )?(?:the )?(?:(?:rule|itemset|item|tập|luật) )?"
    r"(\S.{0,200}?)(?= ?(?:=(?!>)|[≈:])| (?:is|là) )"
)
_SINGULAR_VERDICT = re.compile(r"(?i)(?!.*\b(?:rules|các|những|tập)\b|strong rule)[^:{}]{1,50}")
_NAMED_ARGUMENT = re.compile(r"[{(][^{}()]*[^\W\d][^{}()]*[})] ?[=:≈]")
_MAX_LABEL_LENGTH = 200
_CONDITIONAL_KINDS = ("base", "conditional_tree")


class LineReader:
    def __init__(self, parser: EntryParser, items: tuple[str, ...]) -> None:
        self._parser, self._items = parser, items
        self.groups: list[Group] = []
        self.lines: list[ParsedLine] = []
        """The lines that are unread, unfilled, or a claim in themselves."""
        self.topic = Topic()
        self.label = ""
        self.item: int | None = None
        """The item that is being mined."""
        self.is_conditional = False
        self._open_group: Group | None = None

    def add_line(self, source: Source, statement: Statement) -> None:
        self.lines.append(ParsedLine(source.line_number, source.text, statement))

    def add_unread(self, source: Source, is_rule: bool = False) -> None:
        word = self._parser.unmask_items(source.text)[:80]
        self.add_line(source, Unread(TracerError("marking.unclear", word=word), is_rule=is_rule))

    def read_label(self, text: str, is_heading: bool = False) -> None:
        """Take `text`, a heading or a line without entries, as the label of what follows."""
        topic, self._open_group = describe_topic(text[-_MAX_LABEL_LENGTH:]), None
        keys = find_keys(text)
        if is_heading or topic.kind in ("maximal", "closed", "rule", "strong"):
            self.item, self.is_conditional = None, False
        self.is_conditional |= bool(keys & {"conditional", *_CONDITIONAL_KINDS})
        if len(text.split()) <= 12 and (items := self._find_items(text)):
            self.item = None if items[1:] else items[0]
        is_remark = not topic.kind and not is_heading
        self.topic = self.topic._replace(is_certain=False) if is_remark and not keys else topic
        self.label = text

    def end_list(self) -> None:
        self._open_group, self.topic = None, self.topic._replace(is_certain=False)

    def read_sentence(self, source: Source) -> None:
        text = _LEAD.sub("", source.text, 1)
        if self._read_key_line(source, text) or _TREE_LINE.search(text):
            return
        parts = split_top_level(text, _NEXT_LIST)
        for part in parts:
            part_source = Source(source.line_number, part) if parts[1:] else source
            if not (self._read_calls(part_source, part) or self._read_list(part_source, part)):
                self._read_other(part_source, part)

    def _read_key_line(self, source: Source, text: str) -> bool:
        """Read `text` if it has a name of the answer key that only lists sets or items."""
        if re.fullmatch(r"\w+(?:\(.*\))? ?=[ _.…]*", text):
            self.add_line(source, Unfilled())
            return True
        if not (match := _KEY_NAME.fullmatch(text)):
            return False
        symbol, argument, answer = (match[1] or match[3]).lower(), match[2] or "", match[4]
        size = int(argument) if argument.isdecimal() and symbol not in _KEY_KINDS else None
        item = self._parser.find_item(answer if symbol == "item" else argument)
        if (item is None and symbol in ("item", *_KEY_KINDS)) or (
            match[1] and not size and symbol not in _KEY_KINDS
        ):
            self.add_unread(source)
        elif symbol == "item":
            assert item is not None and size
            self.add_line(source, AnswerClaim(Name("Item", (size,)), self._items[item]))
        else:
            topic = Topic(_KEY_KINDS.get(symbol, symbol), size, True)
            if not self.add_list(source, answer, topic, item if symbol in _KEY_KINDS else None):
                self.add_unread(source)
        return True

    def _read_calls(self, source: Source, text: str) -> bool:
        """Read each `sup(AB) = 2/4` or `confidence of A → B is 67%` in `text`."""
        text = _LETTER_CALL.sub(lambda match: "sup" if match[1] in "sS" else "conf", text)
        calls = [
            (word.start, call)
            for word in find_measure_words(text)
            if (call := self._parse_call(text, word.end))
        ]
        lead_in = text[: calls[0][0]] if calls else ""
        if (
            not calls
            or self._parser.parse_rule(lead_in)
            or re.search(r"(?i)\b(?:if|nếu)\b", lead_in)
        ):
            return False
        entries = []
        for (start, entry), end in zip(calls, [*(s for s, _ in calls[1:]), len(text)], strict=True):
            name = text[start : len(text) - len(entry.text)]
            measure = find_measure_words(f"{name} = 0")[0].key
            tail = read_tail(f"{measure} {text[len(text) - len(entry.text) : end]}")
            if not tail.figures:
                continue
            if measure in ("confidence", "lift") and not entry.conclusion:
                self.add_unread(source)
                return True
            verdict = tail.verdict if not entry.conclusion or measure == "confidence" else None
            entry_text = text[start:end].strip(" ,;") if calls[1:] else source.text
            entries.append(entry._replace(figures=tail.figures, verdict=verdict, text=entry_text))
        for entry in entries:
            kind, measures = self.topic.kind, {figure.measure for figure in entry.figures}
            is_listed = kind == ("strong" if "confidence" in measures else "patterns")
            self._extend_group(
                source._replace(text=entry.text), [entry], Topic(kind if is_listed else "figures")
            )
        return bool(entries)

    def _parse_call(self, text: str, start: int) -> Entry | None:
        """Return the itemset or rule that is the argument at `start`, with the rest as its text."""
        call = _BRACKETED_ARGUMENT.match(text, start) or _WORDED_ARGUMENT.match(text, start)
        if not call:
            return None
        argument, rest = strip_brackets(call[1]), text[call.end() :]
        rule = self._parser.parse_rule(call[1]) or self._parser.parse_rule(argument)
        if rule and not rule.figures:
            return rule._replace(text=rest)
        sides = list(map(self._parser.parse_itemset, split_top_level(argument, re.compile("[,;]"))))
        is_rule = find_keys(text[:start][-12:]) & {"confidence", "lift"}
        if (
            is_rule
            and len(sides) == 2
            and sides[0]
            and sides[1]
            and set(sides[0]).isdisjoint(sides[1])
        ):
            return Entry(sides[0], sides[1], text=rest)
        items = self._parser.parse_itemset(argument)
        return Entry(items, text=rest) if items else None

    def _read_list(self, source: Source, text: str) -> bool:
        """Read `text` if it is a list of itemsets or rules, perhaps after a label."""
        if self._read_unlabelled(source, text):
            return True
        for label, value in _generate_divisions(text):
            topic = describe_topic(label[-_MAX_LABEL_LENGTH:])
            is_path = topic.kind in (*_CONDITIONAL_KINDS, "order")
            if not is_path and (rules := self._parser.parse_rules(value)):
                self._extend_group(source, rules, topic if topic.kind else self.topic)
                return True
            items = self._find_items(label) if topic.kind or self.is_conditional else None
            is_item = self._parser.parse_itemset(label) == items
            if items and is_item and self.topic.kind in _CONDITIONAL_KINDS:  # p: fcam:2, cb:1
                topic = self.topic
            elif topic.kind == "frequent" and (
                items or (self.is_conditional and self.item is not None and not topic.size)
            ):
                topic = Topic("patterns")
            item = (None if items[1:] else items[0]) if items else self.item
            if not topic.kind and re.search(r"(?i)^(?:answer|result|vậy|kết quả)", label):
                topic = Topic("frequent")
            is_about_figures = not topic.kind and not re.search(r"\d", value)
            if not is_about_figures and self.add_list(source, value, topic, item):
                self.groups[-1].is_labelled = bool(items) or topic.kind not in _CONDITIONAL_KINDS
                if topic is not self.topic:
                    self._leave_list(topic, item)
                return True
        return False

    def _leave_list(self, topic: Topic, item: int | None) -> None:
        """Update the context after a line that has its own label `topic`."""
        self._open_group = None
        if topic.kind in _CONDITIONAL_KINDS:
            self.item, self.is_conditional = item, True
        if topic.kind:
            self.topic = Topic()

    def _read_unlabelled(self, source: Source, text: str) -> bool:
        """Read `text` as more entries of the list that an earlier line labels."""
        is_path = self.topic.kind in (*_CONDITIONAL_KINDS, "order")
        entries = None if is_path else self._parser.parse_rules(text)
        entries = entries or self.parse_value(text, self.topic)
        if not entries and (entry := self._parser.parse_entry(text)) and not is_path:
            entries = [entry] if entry.figures else None
        if entries and is_path and self.item is None and re.match(r"[^:]+: ?\D", text):
            return False
        if entries:
            self._extend_group(source, entries, self.topic)
        return bool(entries)

    def _extend_group(self, source: Source, entries: list[Entry], topic: Topic) -> None:
        group = self._open_group
        is_rule = bool(entries[0].conclusion)
        if not group or group.topic != topic or bool(group.entries[-1][1].conclusion) != is_rule:
            if (
                topic.kind == "frequent"
                and self.is_conditional
                and self.item is not None
                and not topic.size
            ):
                topic = self.topic = Topic("patterns")
            label = Source(source.line_number, self.label if topic.kind else source.text)
            group = self._open_group = Group(topic, label, [], self.item)
            group.is_conditional = self.is_conditional
            self.groups.append(group)
        if not entries[1:]:
            entries = [entries[0]._replace(text=source.text)]
        group.entries += ((source.line_number, entry) for entry in entries)

    def parse_value(self, text: str, topic: Topic) -> list[Entry] | None:
        """Return the entries of the list `text`, in the notation that suits `topic`."""
        if topic.kind == "conditional_tree":  # ⟨f:3, c:3⟩ | a, or null → f:3 → c:3.
            text = re.sub(
                r"(?i) ?\| ?\w+$|\b(?:null|root)\b(?! ?$)|(?<=[\d⟩>})]) [—–(*].*", "", text
            )
            return self._parser.parse_list(ARROW.sub(", ", text).lstrip(", "))
        if topic.kind == "base":
            return self._parser.parse_list(
                ARROW.sub(" ", re.sub(r"(?i)\b(?:null|root) ?(?:->|→)", "", text))
            )
        if topic.kind == "order":
            return self._parser.parse_list(re.sub(r"-?[>≺≻→]", ",", strip_brackets(text)), 1)
        return self._parser.parse_list(text, topic.size)

    def add_list(self, source: Source, text: str, topic: Topic, item: int | None) -> bool:
        """Add the list `text` as a group of its own. Return False if it is not a list."""
        entries = self.parse_value(text, topic)
        if entries is None or not text.strip():
            return False
        numbered = [(source.line_number, entry) for entry in entries]
        self.groups.append(
            Group(topic, source, numbered, item, True, is_conditional=self.is_conditional)
        )
        return True

    def _find_items(self, label: str) -> tuple[int, ...] | None:
        """Return the suffix that `label` is about: the p of "pattern base for p" or "p's tree"."""
        opening = re.match(r"(.+?)(?:['’]s\b|-conditional|: |$)", label.strip(" :"))
        texts = [*(match[1] for match in _ITEM_MENTION.finditer(label))][::-1]
        for text in (*texts, opening[1] if opening else ""):
            taken = self._parser.take_itemset(text.strip())
            if taken and not re.match(r" [^\W\d]", taken[1]) and not find_keys(text) - {"filler"}:
                return taken[0]
        return None

    def _read_other(self, source: Source, text: str) -> None:
        """Read `text`, which holds no list, as a label, unless it looks like a claim."""
        keys = find_keys(text)
        divisions = list(_generate_divisions(text))
        is_list = any(
            (topic := describe_topic(label)).is_certain
            and topic.kind != "rule"
            and re.match(r"[{(\[⟨]", value)
            for label, value in divisions
        )
        sets = map(self._parser.parse_itemset, re.findall(r"\{[^{}]*\}", text))
        has_subject = any(sets) or ARROW.search(text) or _NAMED_ARGUMENT.search(text)
        first_key = next((word.key for word in find_words(text) if word.key != "filler"), None)
        is_figure = bool(
            _CALCULATION.search(text)
            and first_key != "threshold"
            and (
                (has_subject and (find_measure_words(text) or self._parser.take_itemset(text)))
                or (find_measure_words(text) and "threshold" not in keys and self.groups)
            )
        )
        is_figure = is_figure or bool(
            text.startswith("{")
            and self._parser.take_itemset(text)
            and re.search(r"\} ?[:=].*\b\d", text)
        )
        if self._continue_entry(source, text):
            return
        if is_list or (is_figure and not self.is_conditional):
            self.add_unread(source, is_rule=False)
            if self._open_group:
                self._open_group.is_complete = False
        else:
            self.read_label(text)

    def _continue_entry(self, source: Source, text: str) -> bool:
        """Read `text` if it gives more figures or the verdict for the entry on the line before."""
        if not (group := self._open_group):
            return False
        words, tail, (_, entry) = find_measure_words(text), read_tail(text), group.entries[-1]
        measures = {figure.measure for figure in entry.figures}
        if words and tail.figures:
            is_new = measures.isdisjoint(figure.measure for figure in tail.figures)
            is_continued = is_new and not text[: words[0].start].strip()
            is_continued = is_continued and not re.match(r" ?[({]", text[words[0].end :])
        else:  # "Rule 1 is selected", but not the label "Strong rules".
            has_verdict = tail.verdict is not None and entry.verdict is None and entry.conclusion
            is_continued = bool(has_verdict and measures and _SINGULAR_VERDICT.fullmatch(text))
            tail = tail._replace(figures=())
        if is_continued:
            entry = entry._replace(
                figures=tail.figures, verdict=tail.verdict, text=f"{entry.text} {text}"
            )
            group.entries.append((source.line_number, entry))
        return is_continued


def _generate_divisions(text: str) -> Iterator[tuple[str, str]]:
    """Yield each way to divide `text` into a label and a value at a sign outside brackets.

    In a chain `C3 = L2 ⋈ L2 = {…}`, the label stays the text before the first sign.
    """
    parts = split_top_level(text, _RELATION)
    position, label = 0, ""
    for index, part in enumerate(parts[:-1]):
        position = text.index(part, position) + len(part)
        is_chained = index and text[: position - len(part)].rstrip().endswith("=")
        label = label if is_chained and describe_topic(label).kind else text[:position]
        yield label, text[text.index(parts[index + 1], position) :]
    unsigned = re.match(r"([^{⟨]*[^\W\d]) ([{⟨].*)", text)  # p: pattern base {f, c}:2
    if unsigned and describe_topic(unsigned[1]).kind in _CONDITIONAL_KINDS:
        yield unsigned[1], unsigned[2]
