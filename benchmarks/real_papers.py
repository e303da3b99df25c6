"""Marks real papers and their transcripts, and compares the names, verdicts and scores.

    python -m benchmarks.real_papers DIRECTORY... [--verbose]

A paper's directory holds `work.*` and `claims.txt`, the same work in the answer notation. The first
line of `claims.txt` is `# run: ALGORITHM TABLE OPTIONS`.
"""

import contextlib
import shlex
import sys
from collections import Counter
from pathlib import Path

import tracer
from tracer.commands.grammar import parse_command
from tracer.marking.equivalence import get_canonical_key


def get_identity(line):
    """Return what `line` is about: its name, or for a rule its premise."""
    return get_canonical_key(line.name) if line.name else line.step


def list_graded_lines(report):
    return [line for line in report.lines if line.verdict in ("right", "follows", "wrong")]


def compare_paper(directory, is_verbose):
    """Return the counts for the paper in `directory`."""
    command_line = (directory / "claims.txt").read_text("utf-8").partition("\n")[0]
    command = parse_command(["solve", *shlex.split(command_line.removeprefix("# run:"))])
    with contextlib.chdir(directory):
        marker = tracer.Marker(*command.arguments, **command.raw_options)
    transcript = marker.mark(directory / "claims.txt")
    expected = list_graded_lines(transcript)
    counts = Counter(papers=1, claims=len(expected) + transcript.marks.count_verdict("unread"))
    counts["right_claims"] = sum(line.is_credited for line in expected)
    try:
        report = marker.mark(next(directory.glob("work.*")))
    except tracer.TracerError as error:
        print(f"{directory.name}: {error}")
        return counts + Counter(refused=1)
    actual = list_graded_lines(report)
    verdicts = {}
    for line in actual:
        verdicts.setdefault(get_identity(line), set()).add(line.verdict)
    missed = [line for line in expected if line.verdict not in verdicts.get(get_identity(line), ())]
    wrong_identities = {get_identity(line) for line in expected if not line.is_credited}
    # A right claim is faulted by any wrong verdict that the transcript does not share.
    faulted = [
        line
        for line in actual
        if line.verdict == "wrong" and get_identity(line) not in wrong_identities
    ]
    unread = [line for line in report.lines if line.verdict == "unread"]
    is_close = abs(report.score - transcript.score) <= 1
    counts.update(
        recovered=len(expected) - len(missed),
        faulted=len(faulted),
        unread=len(unread),
        close=is_close,
        provisional=report.is_provisional,
        far_and_final=not (is_close or report.is_provisional),
        called_right=bool(wrong_identities) and report.status == 0,
    )
    print(
        f"{directory.name}: {counts['recovered']}/{counts['claims']} claims,"
        f" {len(faulted)} faulted, {len(unread)} unread,"
        f" score {report.score} to {report.score_max} for {transcript.score}"
    )
    for kind, lines in (("missed", missed), ("faulted", faulted), ("unread", unread)):
        for line in lines if is_verbose else ():
            name = "" if kind == "missed" else line.name or line.candidates[:2]
            print(f"    {kind} {line.number} {line.text[:130]}  {name}")
    return counts


def main(argv):
    paths = [Path(word).resolve() for word in argv if word != "--verbose"]
    directories = [file.parent for path in paths for file in sorted(path.rglob("claims.txt"))]
    total = Counter()
    for directory in directories:
        try:
            total.update(compare_paper(directory, "--verbose" in argv))
        except tracer.TracerError as error:
            print(f"{directory.name}: the transcript cannot be marked: {error}")
    print(f"Claims with the right name and verdict: {total['recovered']} of {total['claims']}")
    print(f"Right claims faulted: {total['faulted']} of {total['right_claims']}")
    print(f"Papers within a point: {total['close']} of {total['papers']}")
    print(f"Other papers that are final: {total['far_and_final']}; refused: {total['refused']}")
    print(f"Papers with a mistake that are called all right: {total['called_right']}")
    print(f"Unread lines: {total['unread']}; provisional papers: {total['provisional']}")


if __name__ == "__main__":
    main(sys.argv[1:])
