# SPDX-License-Identifier: GPL-2.0-only
"""Helps error-lines.t. Both commands read the oracle's output from the file "truth".

error_lines.py events TRACE: prints the trace with raw_syscalls' events around each top-level call.
error_lines.py score JSON: prints the numbers of failures, of those whose true line is a candidate,
is the first, and is the only one, and of those with a single candidate that is wrong.
"""

import errno
import json
import sys

truth = [line.split() for line in open("truth")]


def add_events(path):
    calls = iter(truth)
    for line in open(path):
        columns, _, body = line.rpartition("|  ")
        comment = columns[:columns.rfind("|") + 1] + " " * 15 + "|  /* %s */"
        if body.startswith("__"):
            number, a, b, c, result, _ = next(calls)
            print(comment % f"sys_enter: NR {number} ({a}, {b}, {c}, 0, 0, 0)")
        print(line, end="")
        if body.startswith("}") or (body.startswith("__") and "();" in body):
            print(comment % f"sys_exit: NR {number} = {result}")


def score(path):
    failures = [row for row in truth if int(row[4]) < 0]
    errors = json.load(open(path))["errors"]
    assert [errno.errorcode[-int(row[4])] for row in failures] == [error["errno"] for error in errors]
    among = first = single = wrong = 0
    for row, error in zip(failures, errors):
        # The test stands on the line above its error, and either will do.
        true = int(row[5])
        lines = [true if candidate["line"] == true - 1 else candidate["line"]
                 for candidate in error["candidates"]]
        among += true in lines or error.get("lead", {}).get("line") in (true - 1, true)
        first += lines[:1] == [true]
        single += lines == [true]
        wrong += len(lines) == 1 and lines != [true]
        if true not in lines:
            print(f"call{row[0]}: {true} is not in {lines}", error.get("doubt", ""), file=sys.stderr)
    print(len(failures), among, first, single, wrong)


{"events": add_events, "score": score}[sys.argv[1]](sys.argv[2])
