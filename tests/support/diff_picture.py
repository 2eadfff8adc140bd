# SPDX-License-Identifier: GPL-2.0-only
"""Prints each way in which the picture of a diff disagrees with its JSON, made with --all.

usage: diff_picture.py SVG JSON
"""

import json
import re
import sys
import xml.etree.ElementTree as ElementTree
from collections import Counter

from flame_page import frames_in_file

with open(sys.argv[2], encoding="utf-8") as file:
    result = json.load(file)
data = json.loads(ElementTree.parse(sys.argv[1]).find(".//*[@id='data']").text)
frames = frames_in_file(sys.argv[1])
first = 4 if result["unit"] == "calls" else 0

drawn, printed, path = Counter(), Counter(), []
for depth, number, _, _, *values in data["nodes"]:
    function = data["functions"][number]
    key = function["name"], function.get("file")
    path[depth:] = [key]
    for place, side in enumerate(("base", "new"), 1):
        drawn[key, side, "self_ns"] += values[first + place]
        drawn[key, side, "calls"] += values[4 + place]
        drawn[key, side, "total_ns"] += values[8 + first + place] * (key not in path[:-1])
for side in "base", "new":
    printed[("all", None), side, "total_ns"] = result[side]["total_ns"]
    for row in result["functions"]:
        for figure in "self_ns", "calls", "total_ns":
            printed[(row["name"], row.get("file")), side, figure] = row[side][figure]
for key, value in printed.items():
    if abs(drawn[key] - value) > 0.01:
        print(key, "is", drawn[key], "and not", value)

marked = {frame["name"].split(" [")[0] for frame in frames if re.search("change: .*inlined", frame["tooltip"])}
for name in marked ^ {function["name"] for function in result["inlining"]}:
    print(name, "is marked" if name in marked else "is not marked")
for frame in frames:
    if re.search(r": 0 \w+ → 0 ", frame["tooltip"]):
        print(frame["name"], "has 0 → 0")

root = frames[0]
tint = int(root["fill"][1:3], 16) - int(root["fill"][5:], 16)
if (tint > 16) - (tint < -16) != {"regression": 1, "improvement": -1}.get(result["verdict"], 0):
    print("the root is", root["fill"], "under", result["verdict"])
if result["verdict"] not in root["tooltip"] or "within the noise" in root["tooltip"]:
    print("the root says", root["tooltip"])
