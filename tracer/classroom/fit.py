"""Whether the lines of an answer belong to the table that they were marked against."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tracer.marking.diagnosis.causes import NON_METHOD_KEYS, OTHER_MEASURE
from tracer.marking.results import Line, Marks

MIN_LEAD = 3
"""The number of right lines by which one table must beat another."""
_MIN_MISFIT_COUNT = 5


class Fit(NamedTuple):
    right_count: int
    wrong_count: int

    def is_clearly_better(self, other: Fit) -> bool:
        return (
            self.right_count >= other.right_count + MIN_LEAD
            and self.wrong_count < other.wrong_count
        )

    def is_far_better(self, other: Fit) -> bool:
        """Return whether this fit overrules a stated variant, whose fit is `other`."""
        return self.is_clearly_better(other) and 2 * self.wrong_count < other.wrong_count


def measure_fit(all_marks: Iterable[Marks]) -> Fit:
    verdicts = Counter(line.verdict for marks in all_marks for line in marks.lines)
    return Fit(verdicts["right"], verdicts.total() - verdicts["right"] - verdicts["prose"])


def list_unexplained_mistakes(marks: Marks) -> list[Line]:
    """Return the wrong lines of `marks` that no faulty method on the right data gives."""
    return [
        line
        for line in marks.mistakes
        if not line.causes or line.causes[0].key in (*NON_METHOD_KEYS, OTHER_MEASURE)
    ]


def is_misfit(marks: Marks) -> bool:
    """Return whether `marks` are plainly those of an answer for another table.

    It has as many unexplained mistakes as right lines. A value of 0 or 1 is right for many tables.
    """
    right_count = sum(
        line.verdict == "right" and not (line.quantity and line.quantity.value in (0, 1))
        for line in marks.lines
    )
    return len(list_unexplained_mistakes(marks)) >= max(_MIN_MISFIT_COUNT, right_count)
