"""Dividing a paper among the tasks of an assessment, by its headings and by its content."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import structs

from tracer.classroom.assessment import Task
from tracer.classroom.file_names import find_question_labels, fold_text
from tracer.marking.results import Marks
from tracer.readers.blocks import Block, TextDocument

Sections = dict[Task, TextDocument]
_QUESTION = re.compile(
    r"\W*(cau(?: hoi)?|question|q|bai(?: tap)?|exercise|problem|part) ?(?:so )?"
    r"(?:0?(\d{1,2})(?!\d|[.,]\d)|(i{1,3}|iv|v)\b)(?:[ .:-]{0,2}\(?([a-z])(?=[.):]|$| \())?"
    r"(?![\w(]|\s*[=,/])"
)
_NUMBERED_PART = re.compile(r"\W*()(\d{1,2})()\.?([a-z])[.):](?!\S)")
_BARE_NUMBER = re.compile(r"\W*()(\d{1,2})()()[.)/:](?!\S)")
_PART = re.compile(r"\W*(?:(?:cau|phan|y|part) \(?([a-z])\b|([a-z])[.)/](?!\S))")
_ROMAN_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_MAX_TITLE_WORDS = 5
_VERDICT_SCORES = {"right": 300, "follows": 200, "wrong": 100}
_HEADING_SCORE, _SWITCH_PENALTY = 210, 150
"""A line leaves the task that its heading names only if it is unread there and right elsewhere."""
_MIN_SENTENCE_WORDS = 8


class _Outline(NamedTuple):
    """What a paper's headings say. Each list has one item for each block."""

    blocks: list[Block]
    """Without question labels."""
    candidates: list[list[Task]]
    """The tasks that the block's heading allows."""
    part_ids: list[str]
    """The id of the part or the question that the block answers. Empty for a title."""


def find_named_tasks(path: str, tasks: Sequence[Task]) -> list[Task]:
    """Return the `tasks` that the file name of `path` names, or else all of them."""
    named = {*_select_tasks(tasks, *labels) for labels in find_question_labels(path)}
    return [task for task in tasks if task in named or not named]


def find_written_parts(path: str, document: TextDocument, tasks: Sequence[Task]) -> set[str]:
    """Return the ids of the parts whose label in `document` is followed by an answer.

    The instructions and unfilled lines of an answer sheet are no answer.
    """
    outline = _read_headings(document.blocks, tasks, find_named_tasks(path, tasks))
    return {
        part_id
        for block, part_id in zip(outline.blocks, outline.part_ids, strict=True)
        if part_id
        and block.kind != "heading"
        and not (block.text.startswith("#") or block.text.endswith(("=", ":")))
    }


def split_paper(
    path: str,
    document: TextDocument,
    tasks: Sequence[Task],
    mark_section: Callable[[Task, TextDocument], Marks],
) -> Sections:
    """Return the part of `document` that answers each of `tasks`, if it has one.

    Headings and the file name `path` decide. Where they are missing or don't fit the content, the
    verdicts of `mark_section` do.
    """
    if len(tasks) == 1:
        return {tasks[0]: document}
    blocks, candidates, _ = _read_headings(document.blocks, tasks, find_named_tasks(path, tasks))

    def build_sections(owners: Sequence[Task]) -> Sections:
        blocks_by_task = defaultdict(list)
        for block, task in zip(blocks, owners, strict=True):
            blocks_by_task[task].append(block)
        return {
            task: structs.replace(document, blocks=tuple(task_blocks))
            for task, task_blocks in blocks_by_task.items()
        }

    def is_answered(task: Task, section: TextDocument | None) -> bool:
        if not task.algorithm:
            return not any("=" in block.text for block in (section.blocks if section else ()))
        marks = section and mark_section(task, section)
        return bool(marks and len(marks.lines) > 2 * len(marks.faults) and marks.has_graded_line)

    if not any(
        options[1:] and ("=" in block.text or block.cells)
        for block, options in zip(blocks, candidates, strict=True)
    ):
        sections = build_sections([options[0] for options in candidates])
        if all(is_answered(task, sections.get(task)) for task in tasks):
            return sections
    whole = structs.replace(document, blocks=tuple(blocks))
    scores = {task: _score_lines(mark_section(task, whole)) for task in tasks if task.algorithm}
    return build_sections(_decode_owners(blocks, candidates, tasks, scores))


def _read_headings(
    blocks: Sequence[Block], tasks: Sequence[Task], initial_tasks: list[Task]
) -> _Outline:
    """Return the outline of `blocks`, which answer `initial_tasks` until the first heading."""
    texts = [fold_text(block.text[:200]) for block in blocks]
    matches = [_QUESTION.match(text) or _NUMBERED_PART.match(text) for text in texts]
    if any(match and match[1].startswith(("cau", "q")) for match in matches):
        # Beside "Câu 1", "Bài tập 2" is the title of the whole paper.
        matches = [match if match and match[1][:1] in ("c", "q", "") else None for match in matches]
    elif not any(matches):
        matches = _match_bare_numbers(blocks, texts)
    questions = {part.question for task in initial_tasks for part in task.parts}
    question, current = min(questions) if len(questions) == 1 else "", initial_tasks
    outline, part_id = _Outline([], [], []), question
    for block, text, match in zip(blocks, texts, matches, strict=True):
        named = _find_by_algorithm(text, tasks, bool(match) or block.kind == "heading")
        number = match and (match[2] or _ROMAN_NUMERALS[match[3]])
        is_title = False
        if match and number and (numbered := _select_tasks(tasks, number, match[4] or "")):
            part_id = number + (match[4] or "")
            is_title = not (match[4] and _has_answer_text(text[match.end() :]))
            question, current = number, [task for task in numbered if task in named] or numbered
            if "=" in text and block.kind != "row" and match.re is not _BARE_NUMBER:
                block = structs.replace(block, text=block.text[match.end() :].lstrip(" .:)-–"))
        elif question and (part := _PART.match(f"{block.list_marker} {text}")):
            current = _select_tasks(tasks, question, part[1] or part[2])
            part_id = question + (part[1] or part[2])
            is_title = not _has_answer_text(part.string[part.end() :])
        elif named and not set(named) & set(current if question else ()):
            question, current, part_id = "", named, ""
        outline.blocks.append(block)
        outline.candidates.append(current)
        outline.part_ids.append("" if is_title else part_id)
    return outline


def _match_bare_numbers(
    blocks: Sequence[Block], texts: Sequence[str]
) -> list[re.Match[str] | None]:
    """Return the match of each label such as `2.` that is a question's, since a) follows it."""
    lines = [f"{block.list_marker} {text}" for block, text in zip(blocks, texts, strict=True)]
    return [
        _BARE_NUMBER.match(line) if (part := _PART.match(next_line)) and part[2] == "a" else None
        for line, next_line in zip(lines, [*lines[1:], ""], strict=False)
    ]


def _has_answer_text(text: str) -> bool:
    """Return whether `text`, which follows a part's label, is more than its points in brackets."""
    return bool(re.search(r"\w", re.sub(r"\(\d[\d.,]* ?[a-z]+\)", "", text)))


def _select_tasks(tasks: Sequence[Task], question: str, label: str) -> list[Task]:
    """Return the task of the part `label` of `question`, or else all tasks of `question`."""
    parts = [(task, part) for task in tasks for part in task.parts if part.question == question]
    exact = [task for task, part in parts if label and part.spec.label.lower() == label]
    return exact or list(dict.fromkeys(task for task, _ in parts))


def _find_by_algorithm(text: str, tasks: Sequence[Task], is_heading: bool) -> list[Task]:
    """Return the `tasks` of the one algorithm that the title `text` names, such as `# ila`."""
    words = re.findall(r"[a-z][a-z0-9]*", re.sub(r"(?<=\w)[-.](?=\w)", "", text))
    if "=" in text or (len(words) > _MAX_TITLE_WORDS and not is_heading):
        return []
    named = [task for task in tasks if task.algorithm and task.algorithm.replace("-", "") in words]
    return named if len({task.algorithm for task in named}) == 1 else []


def _score_lines(marks: Marks) -> dict[int, int]:
    """Return how well each line of `marks` fits its task, by line number. Prose has no entry."""
    scores: dict[int, int] = {}
    for line in marks.lines:
        if line.verdict != "prose":
            score = _VERDICT_SCORES.get(line.verdict, 0)
            scores[line.number] = max(score, scores.get(line.number, 0))
    return scores


def _is_sentence(block: Block) -> bool:
    return sum(map(str.isalpha, block.text.split())) >= _MIN_SENTENCE_WORDS


def _decode_owners(
    blocks: Sequence[Block],
    candidates: Sequence[list[Task]],
    tasks: Sequence[Task],
    scores: dict[Task, dict[int, int]],
) -> list[Task]:
    """Return the task of each of `blocks` on the best path, by the Viterbi algorithm."""
    totals = dict.fromkeys(tasks, 0)
    pointers: list[dict[Task, Task]] = []
    for index, block in enumerate(blocks):
        is_new_section = index == 0 or candidates[index] is not candidates[index - 1]
        is_claim = any(block.line_number in line_scores for line_scores in scores.values())
        # A table is never divided.
        is_continuation = block.kind == "row" and not block.is_first_row
        penalty = 0 if is_new_section else _SWITCH_PENALTY * (100 if is_continuation else 1)
        best_task = max(totals, key=totals.__getitem__)
        switched_total = totals[best_task] - penalty
        pointers.append({})
        for task in tasks:
            # A tie switches late, since a line that fits both is usually a conclusion.
            pointers[-1][task] = task if totals[task] > switched_total else best_task
            totals[task] = max(totals[task], switched_total)
            totals[task] += scores.get(task, {}).get(block.line_number, 0)
            if task in candidates[index]:
                # Without a heading of its own, theory takes no calculation from an algorithm.
                is_preferred = task.algorithm or not candidates[index][1:]
                totals[task] += _HEADING_SCORE if is_claim and is_preferred else 1
                # A theory answer may quote a figure that happens to be right for an algorithm.
                if is_new_section and is_preferred and not task.algorithm and _is_sentence(block):
                    totals[task] += _HEADING_SCORE
    owners = [max(totals, key=totals.__getitem__)]
    for pointer in reversed(pointers):
        owners.append(pointer[owners[-1]])
    return owners[-2::-1]
