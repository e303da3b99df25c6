"""Tables and requests that the route tests and the browser tests share."""

import io
import json

import openpyxl

HEADERLESS = "dry\twarm\tyes\ndry\tcold\tyes\nwet\twarm\tno\nwet\tcold\tno\ndry\twarm\tyes\n"
ARFF = """@relation plants
@attribute soil {sand, clay, loam, peat}
@attribute grows {yes, no}
@data
clay,yes
sand,yes
sand,no
loam,no
"""


def build_workbook(**rows_by_sheet):
    """Return an xlsx file of `rows_by_sheet`; by default two sheets, the first with a title."""
    rows_by_sheet = rows_by_sheet or {
        "First": [["Week 3"], [], ["Soil", "Air", "Go"], ["dry", "a", "yes"], ["wet", "a", "no"]],
        "Second": [["Size", "Go"], ["big", "yes"], ["small", "no"]],
    }
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def build_problem(client, algorithm="id3", example="golf", **fields):
    return {"algorithm": algorithm, **client.get(f"/examples/{example}").json, **fields}


def post_files(client, path, body, **files_by_field):
    """Post `body` to `path`, followed by each field's files, a mapping from paths to bytes."""
    files = [(field, *item) for field, files in files_by_field.items() for item in files.items()]
    index = [{"field": field, "path": name, "size": len(content)} for field, name, content in files]
    line = json.dumps({**body, "files": index}).encode()
    return client.post(path, data=b"".join([line, b"\n", *(content for *_, content in files)]))
