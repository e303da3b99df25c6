"""Grouping a class's files into one submission per student. An ambiguous match is never guessed."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from tracer.classroom import file_names
from tracer.classroom.archives import ListedFile
from tracer.classroom.file_names import Sender
from tracer.classroom.papers import Paper
from tracer.classroom.student_index import StudentIndex
from tracer.errors import TracerError, build_unknown_name_error, strip_accents
from tracer.generation.roster import Student

Identities = Mapping[str, str | None]
"""A teacher's decisions: for a file's path, its student's id, or None to ignore the file."""
_STUDENT_NUMBER = re.compile(
    r"(?<![A-Za-z\d])[A-Za-z]{0,3}\d{2}(?:[A-Z]{2,4}\d{3,6}|\d{4,10})(?!\d)"
)
_DATE = re.compile(r"20\d\d(?:0\d|1[0-2])[0-3]\d|[0-3]\d(?:0\d|1[0-2])20\d\d")
_MAX_FILES_PER_NUMBER = 5
_DECIDED_RANK = 8
"""The rank of a teacher's decision, which exceeds any rank of `_rank_evidence`."""


@dataclass
class Submission:
    id: str
    """The student's id in the roster, or else the path of the first file."""
    papers: list[Paper]
    student: Student
    """From the roster, or else from the files' names."""
    is_listed: bool = False
    candidate_ids: Sequence[str] = ()
    """The roster's students that an ambiguous submission may belong to."""

    @property
    def sender(self) -> Sender | None:
        return next((paper.sender for paper in self.papers if paper.sender), None)


def group_files(
    listed_files: Sequence[ListedFile],
    index: StudentIndex,
    student_ids_by_code: Mapping[str, str],
    question_count: int,
    identities: Identities,
) -> list[Submission]:
    """Return a submission for each student of `index` in order, then those that match none.

    `student_ids_by_code` gives the owner of each personal variant. An absent student's submission
    has no papers.
    """
    senders = file_names.split_senders([file.path for file in listed_files])
    papers = [Paper(file, *sender) for file, sender in zip(listed_files, senders, strict=True)]
    _validate_identities(identities, papers, index)
    listed = {key: Submission(key, [], student, True) for key, student in index.students.items()}
    matcher = _RosterMatcher(index, student_ids_by_code)
    for paper in papers:
        if student_id := identities.get(paper.path):
            listed[student_id].papers.append(paper)
            if paper.sender:
                matcher.claims[student_id][paper.sender.account] = _DECIDED_RANK
    papers = [paper for paper in papers if paper.path not in identities]
    unlisted = []
    for group, student, ids in matcher.match_groups(list(_group_by_path(papers, question_count))):
        if len(ids) == 1 and not matcher.is_contested(min(ids), group[0].sender):
            listed[min(ids)].papers += group
        else:
            unlisted.append(Submission(group[0].path, group, student, False, sorted(ids)))
    submissions = [*listed.values(), *unlisted]
    for submission in submissions:
        submission.papers.sort(key=_get_natural_key)
    return submissions


def _validate_identities(identities: Identities, papers: list[Paper], index: StudentIndex) -> None:
    paths = {paper.path for paper in papers}
    for path, student_id in identities.items():
        if path not in paths:
            raise build_unknown_name_error("classroom.unknown_file", str(path), paths)
        if student_id is not None and student_id not in index.students:
            raise TracerError("classroom.unknown_student", word=str(student_id))


def _group_by_path(
    papers: list[Paper], question_count: int
) -> Iterator[tuple[list[Paper], Student]]:
    """Yield each group of `papers` whose paths show one author, with that author's details."""
    directories = {paper: posixpath.dirname(paper.path.replace("\\", "/")) for paper in papers}
    levels = zip(*(directory.split("/") for directory in directories.values()), strict=False)
    root = "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
    texts = {paper: file_names.extract_owner_text(paper.path, question_count) for paper in papers}
    # Google Classroom names each student's copy of a template "Student - Title".
    segment_counts = Counter(item for text in set(texts.values()) for item in text.split(" - ")[1:])
    number_counts = Counter(_parse_student(text).number for text in set(texts.values()))
    is_one_author = question_count > 1 and not any(texts.values())
    groups: dict[Hashable, tuple[list[Paper], Student]] = {}
    for paper in papers:
        directory, (first, *others) = directories[paper], texts[paper].split(" - ")
        text = " - ".join([first, *(item for item in others if segment_counts[item] < 3)])
        student = _parse_student(text)
        max_count = 1 if _DATE.fullmatch(student.number) else _MAX_FILES_PER_NUMBER
        if student.number and number_counts[student.number] > max_count:  # A date or a class code.
            student = _parse_student(text.replace(student.number, ""))
        directory_student = _parse_student(posixpath.basename(directory) * (directory != root))
        key: Hashable = (directory, strip_accents(text))
        if paper.sender:
            key, student = paper.sender.account, _parse_student(paper.sender.name, True)
        elif directory_student.number and not student.number:
            key, student = (directory, ""), directory_student
        elif student.number:
            key = student.number.casefold()
        elif not text and directory != root:
            student = directory_student
        elif not text and not (is_one_author and file_names.find_question_labels(paper.path)):
            key = paper
        groups.setdefault(key, ([], student))[0].append(paper)
    yield from groups.values()


def _parse_student(text: str, is_full_name: bool = False) -> Student:
    """Return the student number in `text`, and the rest if it has the form of a person's name."""
    number = _STUDENT_NUMBER.search(text)
    name = " ".join(_STUDENT_NUMBER.sub(" ", text).replace("_", " ").split()).strip(" -")
    is_name = is_full_name or re.fullmatch(r"[^\W\d]+(?:[ '-][^\W\d]+){1,5}", name)
    return Student(number[0] if number else "", name if is_name else "")


class _RosterMatcher:
    def __init__(self, index: StudentIndex, student_ids_by_code: Mapping[str, str]) -> None:
        self._index = index
        self._student_ids_by_code = student_ids_by_code
        self.claims: dict[str, dict[str, int]] = defaultdict(dict)
        """For a student's id, the rank of the evidence for each account that matches it."""

    def is_contested(self, student_id: str, sender: Sender | None) -> bool:
        """Return whether another account matches `student_id` at least as well as `sender`."""
        ranks = self.claims[student_id]
        return bool(sender and sum(rank >= ranks[sender.account] for rank in ranks.values()) > 1)

    def match_groups(
        self, groups: list[tuple[list[Paper], Student]]
    ) -> list[tuple[list[Paper], Student, set[str]]]:
        """Return each of `groups` with the ids of the students that it may belong to."""
        if not self._index.students:
            return [(papers, student, set()) for papers, student in groups]
        results = []
        for papers, student in groups:
            sender = papers[0].sender
            # Without an account, files that look alike may still name different students.
            matches = [(papers, self._find_candidates(papers))]
            if not sender and len(matches[0][1]) > 1:
                matches = [([paper], self._find_candidates([paper])) for paper in papers]
            results += [(group, student, ids) for group, ids in matches]
            if sender and len(ids := matches[0][1]) == 1:
                rank = self._rank_evidence(sender, papers, ids)
                self.claims[min(ids)].setdefault(sender.account, rank)
        return results

    def _rank_evidence(self, sender: Sender, papers: list[Paper], ids: set[str]) -> int:
        """Return how strongly the account `sender` and its `papers` name the student in `ids`."""
        index = self._index
        own_text = " ".join(
            f"{paper.own_path} {paper.content.header.student.number}" for paper in papers
        )
        return (
            4 * (ids <= index.find_by_number(sender.name))
            + 2 * (ids <= index.find_by_full_name(sender.name))
            + (ids <= index.find_by_number(own_text))
        )

    def _find_candidates(self, papers: list[Paper]) -> set[str]:
        """Return the students that `papers` may belong to. Weaker evidence only narrows them."""
        candidates: set[str] = set()
        for ids in self._iter_evidence(papers):
            candidates = (candidates & ids or candidates) if candidates else ids
            if len(candidates) == 1:
                break
        return candidates

    def _iter_evidence(self, papers: list[Paper]) -> Iterator[set[str]]:
        """Yield the students that each source names: account, paths, header, variant number."""
        index = self._index
        if sender := papers[0].sender:
            yield index.find_by_number(sender.name)
            yield index.find_by_full_name(sender.name)
        paths = [file_names.split_segments(paper.own_path) for paper in papers]
        by_number, by_name = (
            {*next(filter(None, map(find_students, segments)), ()) for segments in paths}
            for find_students in (index.find_by_number, index.find_by_name)
        )
        yield _combine_matches(by_number, by_name)
        stated = [paper.content.header.student for paper in papers]
        yield _combine_matches(
            {*index.find_by_number(student.number) for student in stated},
            {*index.find_by_full_name(student.name) for student in stated},
        )
        for codes in list_version_codes(papers):
            yield {self._student_ids_by_code.get(code, "") for code in codes} - {""}


def _combine_matches(by_number: set[str], by_name: set[str]) -> set[str]:
    """Return the students that one source names. If its number and name differ, return both."""
    return by_number & by_name or by_number | by_name


def list_version_codes(papers: Sequence[Paper]) -> list[set[str]]:
    """Return the possible version codes in the headers of `papers`, then in each path segment."""
    in_paths = [file_names.find_version_codes(paper.own_path) for paper in papers]
    return [
        {*paper.content.header.version_codes for paper in papers},
        *({*codes for codes in level} for level in zip_longest(*in_paths, fillvalue=set())),
    ]


def _get_natural_key(paper: Paper) -> list[str]:
    """Return a sort key that puts `page2` before `page10`, and `a.txt` before `a (1).txt`."""
    stem = "/".join(file_names.split_segments(paper.own_path)[::-1]).casefold()
    return [item.zfill(20) if item.isdigit() else item for item in re.split(r"(\d+)", stem)]
