"""A small exam of two versions, and builders of the files that a class hands in."""

import io
import zipfile
from functools import cache

import tracer
from tracer.generation import manifest
from tracer.generation.manifest import Entry, Manifest, PartSpec, QuestionSpec
from tracer.generation.table_files import format_table
from tracer.readers.sources import Upload

PHOTO = b"\xff\xd8\xff\xe0 photo"
ROSTER = "MSSV,Họ tên\n2012001,Trần Thị An\n2012002,Lê Văn Bình\n2012003,Võ Chi\n"


def build_zip(contents, name="class.zip"):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in contents.items():
            archive.writestr(path, content)
    return Upload(name, output.getvalue())


@cache
def list_variants():
    return tracer.generate("id3,bayes", "golf-en", count=3, seed=1).variants


def get_answers(index):
    """Return the ID3 key and the Bayes key of the variant at `index`."""
    return [solution.render("answers") for solution in list_variants()[index].solutions]


def get_paper(index):
    return "Question 1\n{}\nQuestion 2\n{}".format(*get_answers(index))


@cache
def build_exam():
    """Return the zip of an exam: 1a (3 points), 1b (2), theory 1c (1) and 2 (4)."""
    tree_parts = [
        PartSpec(label="a", points=3, algorithm="id3", ask=("Entropy(S), Split(S)=2",)),
        PartSpec(label="b", points=2, algorithm="id3", ask=("Rules",)),
        PartSpec(label="c", points=1),
    ]
    questions = [
        QuestionSpec("1", tree_parts),
        QuestionSpec("2", [PartSpec(points=4, algorithm="bayes")]),
    ]
    entries = [
        Entry(variant.name, tables={"": format_table(variant.rows)})
        for variant in list_variants()[:2]
    ]
    content = manifest.encode_manifest(
        Manifest(manifest.FORMAT, manifest.VERSION, 1, "en", questions, entries)
    )
    keys = {f"exam/0{index + 1}.answers.txt": get_paper(index) for index in range(2)}
    return build_zip({"exam/set.json": content, **keys}, "exam.zip")


def check_exam(contents, **arguments):
    return tracer.check_set(build_exam(), build_zip(contents), **arguments)


def list_scores(student):
    return [None if part.score is None else float(part.score) for part in student.parts]
