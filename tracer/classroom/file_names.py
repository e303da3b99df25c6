"""What a file's path says: its sender on a learning platform, its question and its version."""

import re
from collections.abc import Collection

from msgspec import Struct

from tracer.errors import strip_accents

# Moodle, mod/assign/classes/downloader.php: NAME_ID_assignsubmission_PLUGIN, then / or _ and the
# file's name. NAME has no underscore, and ID is the participant's, not a student number.
_MOODLE = re.compile(r"(?:^|/)(([^_/]*)_\d+)_assignsubmission_[a-z]+(?:_?/|_|$)")
# Canvas, lib/content_zipper.rb: the sortable name in lower case without spaces, an optional LATE,
# the user's id, then the attachment's id and name, or text.html or link.html.
_CANVAS = re.compile(
    r"(?:^|/)(?:([^\W_]*[^\W\d_][^\W_]*)_)?(LATE_)?(?(1)(\d+)|anon_([^\W_]+))"
    r"_(?:\d+_|(?=(?:text|link)\.html$))"
)
_EXTENSION = re.compile(r"\.(?!\d+$)\w{1,5}$")
_IMAGE_EXTENSION = re.compile(r"(?i)\.(?:jpe?g|png|hei[cf]|webp|gif|tiff?|bmp|avif)$")
_DATE = r"(?<!\d)(?:\d{4}[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.]\d{4})(?!\d)"
_QUESTION = re.compile(
    r"(?<![a-z])(cau(?:[\W_]*hoi)?|question|bai|q)[\W_]*0?(\d{1,2})(?!\d)"
    r"(?:[-_. ]?([a-z])(?![a-z]))?"
)
_PAGE = r"(?<![a-z])(?:trang|page|phan|part|hinh)[\W_]*\d{1,2}(?!\d)"
_CAMERA_NAME = r"(?<![a-z])(?:img|dsc|pxl|image|photo|scan|screenshot|camscanner)(?![a-z])[\W\d_]*"
_UNRELATED_NUMBER = (
    r"(?<![a-z])(?:bai\W*tap|bai|bt|hw|homework|assignment|tuan|week|lab|cau|question|q|nhom|group"
    r"|lop|class|chuong|chapter|lan|ver|version|k)[\W_]*\d{1,3}(?!\d)|\(\d+\)"
)
_VERSION_CODE = r"(?<![a-z])(?:de|made|variant)[\W_]*(?:so[\W_]*)?(\d{1,4})(?!\d)"


class Sender(Struct, frozen=True):
    """The account that a learning platform names in a path."""

    platform: str
    account: str
    """Unique in the download. For Moodle, the NAME_ID that a feedback file must start with."""
    name: str
    is_late: bool = False


def split_senders(paths: Collection[str]) -> list[tuple[Sender | None, str]]:
    """Return the sender of each of `paths`, if any, and the rest of the path.

    Canvas's naming is accepted only if most of `paths` have it, since a student's own
    `an_2012345_1_bai.docx` has that form too.
    """
    canvas_matches = [_match_canvas(path) for path in paths]
    is_canvas = sum(map(bool, canvas_matches)) > 0.8 * len(paths)
    results: list[tuple[Sender | None, str]] = []
    for path, canvas in zip(paths, canvas_matches, strict=True):
        if moodle := _MOODLE.search(path):
            results.append((Sender("moodle", moodle[1], moodle[2].strip()), path[moodle.end() :]))
        elif canvas and is_canvas:
            sender = Sender("canvas", canvas[3] or canvas[4], canvas[1] or "", bool(canvas[2]))
            results.append((sender, path[canvas.end() :]))
        else:
            results.append((None, path))
    return results


def _match_canvas(path: str) -> re.Match[str] | None:
    match = _CANVAS.search(path)
    name = (match and match[1]) or ""
    return match if name == name.lower() and not re.fullmatch(_CAMERA_NAME, name) else None


def fold_text(text: str) -> str:
    """Return `text` in lower case without accents, with each character at its original index."""
    if text.isascii():
        return text.lower()
    return "".join(strip_accents(character)[:1] or " " for character in text)


def split_segments(path: str) -> list[str]:
    """Return the stem of `path`, then the names of its directories from the innermost."""
    return re.split(r"[/\\]", _EXTENSION.sub("", path))[::-1]


def find_question_labels(path: str) -> list[tuple[str, str]]:
    """Return the question and part labels in the file name of `path`, as in `Cau1b.docx`."""
    stem = fold_text(_separate_words(split_segments(path)[0]))
    return [(match[2], match[3] or "") for match in _QUESTION.finditer(stem)]


def extract_owner_text(path: str, question_count: int) -> str:
    """Return the stem of `path` without what differs between one student's files.

    `An_Cau2.docx` and `An-3.jpg` give `An`. `bai2` names a question only if `question_count` allows
    it. A suffix such as `(1)` stays, since a download adds it to another student's file too.
    """
    stem = _separate_words(split_segments(path)[0])
    folded = fold_text(stem)
    pattern = f"{_PAGE}|{_CAMERA_NAME}"
    if _IMAGE_EXTENSION.search(path):
        pattern += r"|(?<!\d)\d$|^z\d{10,}_\w+$"  # Zalo names a photo z, digits and a hash.
    spans = [match.span() for match in re.finditer(pattern, folded)] + [
        match.span()
        for match in _QUESTION.finditer(folded)
        if match[1].startswith(("cau", "question")) or 1 < question_count >= int(match[2])
    ]
    kept = (
        " " if any(start <= index < end for start, end in spans) else character
        for index, character in enumerate(stem.replace("_", " "))
    )
    return " ".join("".join(kept).split()).strip(" -.")


def find_version_codes(path: str) -> list[set[str]]:
    """Return the numbers that may be a version code in each segment of `path`, innermost first.

    `07` counts anywhere; `7` only as the whole name, or after a word such as `đề`.
    """
    codes = []
    for index, segment in enumerate(split_segments(path)):
        text = re.sub(
            f"{_DATE}|{_UNRELATED_NUMBER}|{_PAGE}|{_CAMERA_NAME}", " ", fold_text(segment)
        ).strip()
        is_photo = not index and _IMAGE_EXTENSION.search(path)  # 1.jpg is a page.
        explicit = re.findall(_VERSION_CODE, text) or re.findall(r"^\d+$", "" if is_photo else text)
        codes.append({normalize_code(code) for code in explicit} or set(re.findall(r"\d+", text)))
    return codes


def normalize_code(code: str) -> str:
    """Return the version `code` in the form that 7, 07 and 007 share."""
    return code.casefold().lstrip("0").zfill(2)


def _separate_words(stem: str) -> str:
    """Return `stem` with a space before a question word in camel case, as in `LeAnCau1`."""
    return re.sub(r"(?<=[^\W_])(?=C[aâ]u ?\d|Question ?\d)", " ", stem)
