# SPDX-License-Identifier: GPL-2.0-only
"""tree_sums.py TREE_JSON FOLDED MAX_LINES: prints what is wrong with the figures of a tree."""
import json
import sys

tree = json.load(open(sys.argv[1]))
lines = tree["lines"]
folded = sum(int(line.rsplit(" ", 1)[1]) for line in open(sys.argv[2]))

if not 0 < len(lines) <= int(sys.argv[3]):
    print(len(lines), "lines")
if not folded == tree["total"] == sum(line["self"] + line["hidden"] for line in lines):
    print("the total is not fold's", folded)
for index, line in enumerate(lines):
    below = 0
    for later in lines[index + 1:]:
        if later["depth"] <= line["depth"]:
            break
        below += later["total"] * (later["depth"] == line["depth"] + 1)
    if line["total"] != line["self"] + line["hidden"] + below:
        print("line", index, "does not add up")
    if line["hidden"] and not line["hidden_frames"] or line["hidden_interrupts"] > line["hidden"]:
        print("line", index, "does not say what it hides")
