#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Copies a report without its added lines and their indent. Fails unless they nest and close."""
import collections
import re
import sys

COLUMNS = re.compile(rb"^((?: *[\d.]+ \|)? *(\d+)\) (?:[^|]*-(\d+) *\| )?(?: \S{5} \| )?.{14,16}?\|  )( *)(.*)$", re.S)
BANNER = re.compile(rb"^ *(\d+)\) .*-(\d+) *=> .*-(\d+) *$")
OPENING = re.compile(rb"^(.+)\(\) \{ /\* \((?:inline|untraced)(?:, inferred)?\) \*/$")
CLOSING = re.compile(rb"^\} /\* (.+) \((?:inline|untraced)(?:, inferred)?\) \*/$")

lines = sys.stdin.buffer.readlines()
on_cpu, frames = {}, collections.defaultdict(list)
for banner in filter(None, map(BANNER.match, lines)):
    on_cpu.setdefault(banner[1], banner[2])

for number, line in enumerate(lines, 1):
    if banner := BANNER.match(line):
        on_cpu[banner[1]] = banner[3]
    elif parts := COLUMNS.match(line):
        columns, cpu, pid, indent, body = parts.groups()
        pid = pid or on_cpu.get(cpu, b"0")
        stack = frames[pid, cpu if pid == b"0" else None]
        if opening := OPENING.match(body):
            stack.append((opening[1], len(indent)))
            continue
        if closing := CLOSING.match(body):
            if not stack or stack.pop() != (closing[1], len(indent)):
                sys.exit(f"line {number} closes a frame that is not the innermost")
            continue
        if stack and len(indent) <= stack[-1][1] and not body.startswith(b"/*"):
            sys.exit(f"line {number} is not inside the frames around it")
        line = columns + indent[2 * len(stack):] + body
    sys.stdout.buffer.write(line)

if any(frames.values()):
    sys.exit("a frame is never closed")
