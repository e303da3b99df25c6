"""One submitted file: its text, and the student and version that its header states."""

import hashlib
import re
from functools import cached_property

from msgspec import Struct, structs

from tracer.classroom.archives import ListedFile
from tracer.classroom.file_names import Sender, fold_text, normalize_code
from tracer.errors import TracerError
from tracer.generation.roster import Student
from tracer.normalization import normalize_text
from tracer.readers.blocks import TextDocument
from tracer.readers.submissions import ScannedSubmissionError, read_submission

_MAX_HEADER_BLOCKS, _MAX_HEADER_LENGTH = 25, 300
_FILLER = r"[\s:|.…_]*"
_NUMBER_LABEL = r"ms[sh]v|ma? ?sv|ma (?:so )?(?:sv|sinh vien|hoc vien)|student (?:number|id|no)"
_VERSION_LABEL = r"ma de(?: thi)?|de(?: thi)? so|^\W*de|version(?: code)?|variant"
_NUMBER = re.compile(rf"\b(?:{_NUMBER_LABEL})\b{_FILLER}([a-z]{{0,4}}\d[a-z\d]{{3,24}})")
_VERSION = re.compile(rf"(?<!\w)(?:{_VERSION_LABEL})\b{_FILLER}(\d{{1,12}})(?![.,]?\d)")
_NAME = re.compile(
    r"(?:\bho (?:va |& )?ten(?: sinh vien| sv)?|(?:^\W*|\| |\bfull |\bstudent )name|^\W*sinh vien)"
    rf" ?[:|]{_FILLER}(.*?)(?=\b(?:{_NUMBER_LABEL}|ma de|version)\b"
    r"|\b(?:lop|class) ?:|[|,;…_\d]|\.\.| - |$)"
)


class PaperHeader(Struct, frozen=True):
    student: Student = Student()
    version_codes: frozenset[str] = frozenset()


class PaperContent(Struct, frozen=True):
    document: TextDocument = TextDocument(())
    """Without the header's lines."""
    header: PaperHeader = PaperHeader()
    error: TracerError | None = None
    digest: str = ""
    is_binary: bool = False

    @property
    def is_scan(self) -> bool:
        return isinstance(self.error, ScannedSubmissionError)


class Paper:
    """A submitted file, which is read on first use."""

    def __init__(self, file: ListedFile, sender: Sender | None, own_path: str) -> None:
        self.path = file.path
        self.sender = sender
        self.own_path = own_path
        """The part of `path` that the student chose."""
        self._file = file

    @cached_property
    def content(self) -> PaperContent:
        content = PaperContent()
        try:
            data = self._file.read_content()
            digest = hashlib.sha256(data).hexdigest()
            content = PaperContent(
                digest=digest, is_binary=b"\0" in data[2:] or b"%PDF" in data[:9]
            )
            document, header = _extract_header(read_submission(self.own_path or self.path, data))
        except TracerError as error:
            return structs.replace(content, error=error.with_traceback(None))
        except Exception as error:  # A defect that one file triggers must not stop the class.
            return structs.replace(content, error=build_internal_error(self.path, error))
        return structs.replace(content, document=document, header=header)


def build_internal_error(path: str, error: Exception) -> TracerError:
    return TracerError("classroom.internal_error", path=path, reason=repr(error)[:200])


def _extract_header(document: TextDocument) -> tuple[TextDocument, PaperHeader]:
    """Return `document` without the lines that state a student or version, and what they state."""
    numbers, names, codes, header_indices = [], [], set[str](), set[int]()
    for index, block in enumerate(document.blocks[:_MAX_HEADER_BLOCKS]):
        if "=" in block.text or len(block.text) > _MAX_HEADER_LENGTH:
            continue
        text = normalize_text(block.text)
        folded = fold_text(text)
        if number := _NUMBER.search(folded):
            numbers.append(text[slice(*number.span(1))])
        if name := _NAME.search(folded):
            names.append(text[slice(*name.span(1))].strip(" .-–("))
        line_codes = _VERSION.findall(folded)
        codes.update(map(normalize_code, line_codes))
        if (number or name or line_codes) and not re.match(r"\W*(?:cau|question) ?\d", folded):
            header_indices.add(index)
    blocks = (block for index, block in enumerate(document.blocks) if index not in header_indices)
    student = Student(next(iter(numbers), ""), next(filter(None, names), ""))
    return structs.replace(document, blocks=tuple(blocks)), PaperHeader(student, frozenset(codes))
