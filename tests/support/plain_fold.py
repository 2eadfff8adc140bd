#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Counts the calls of a clean trace by stack, from nothing but tasks and indentation."""
import collections
import re
import sys

BANNER = re.compile(r"^ *(\d+)\) .*-(\d+) +=> .*-(\d+) *$")
RAW = re.compile(r"funcgraph_(entry|exit): +func=(\w+).* depth=(\d+)")
DRAWN = re.compile(r"(?:\||^ *\d+\))( +)(?:([\w.]+)(?: \[\w+\])?\(\)( \{|;)|\})")
TASK = re.compile(r"\S-(\d+) +(?:\||\[?(\d+))")
CPU = re.compile(r"(\d+)\) ")


def steps(lines):
    """Yields (task, depth, name or None for an exit, whether it stays open)."""
    running = {}
    for banner in filter(None, map(BANNER.match, lines)):
        running.setdefault(banner[1], banner[2])
    for line in lines:
        banner, raw, drawn = BANNER.match(line), RAW.search(line), DRAWN.search(line)
        if banner:
            running[banner[1]] = banner[3]
        if not raw and not drawn:
            continue
        named = TASK.search(line)
        cpu = named[2] if named and named[2] else CPU.search(line)[1]
        pid = named[1] if named else running.get(cpu, "0")
        task = (pid, cpu if pid == "0" else None)
        if raw:
            yield task, int(raw[3]), raw[2] if raw[1] == "entry" else None, True
        else:
            yield task, len(drawn[1]) // 2, drawn[2], drawn[3] != ";"


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        lines = file.read().splitlines()
    stacks = collections.defaultdict(list)
    counts = collections.Counter()
    for task, depth, name, stays_open in steps(lines):
        stack = stacks[task]
        while stack and stack[-1][0] >= depth:
            stack.pop()
        if name:
            counts[";".join([frame for _, frame in stack] + [name])] += 1
            if stays_open:
                stack.append((depth, name))
    for stack, count in counts.items():
        print(stack, count)


main()
