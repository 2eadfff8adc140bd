#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""
Reads one of inlay's formats on standard input, and prints what can be compared with fold.

    perfetto time|calls   trace event JSON to folded stacks; fails unless its slices nest
    pprof time|calls      the output of protoc --decode to folded stacks
    functions             folded stacks to "FUNCTION SELF TOTAL", with recursion counted once
    profile               profile --json to the same
    callgrind             callgrind_annotate's table to "FUNCTION COST"
"""
import ast
import collections
import decimal
import json
import re
import sys

SUFFIXES = {"inline": "_[i]", "untraced": "_[u]"}


def folded_name(name):
    name = re.sub(r" \((inline|untraced)(, inferred)?\)$", lambda m: SUFFIXES[m[1]], name)
    return re.sub(r" \[\w+\]$", "", name)


def print_sums(sums):
    for line in sorted(f"{key} {value}" for key, value in sums.items() if value):
        print(line)


def perfetto(weight):
    """The times are those of the slices alone. What an added frame spans is its host's."""
    stacks, tracks, ends = collections.Counter(), collections.defaultdict(list), {}
    for event in json.load(sys.stdin, parse_float=decimal.Decimal)["traceEvents"]:
        if event["ph"] == "M":
            continue
        track = event["pid"], event["tid"]
        start, length = int(event["ts"] * 1000), int(event["dur"] * 1000)
        around = tracks[track]
        while around and (start + length > around[-1][0] or start == around[-1][0] > around[-1][3]):
            assert around.pop()[0] <= start, f"overlap: {event}"
        assert length >= 0 and start >= ends.get(track, 0), f"out of order: {event}"
        ends[track] = start
        name = folded_name(event["name"])
        stack = f"{around[-1][1]};{name}" if around else name
        host = around[-1][2] if around else None
        if event["cat"] == "traced":
            stacks[stack] += length if weight == "time" else 1
            if host and weight == "time":
                stacks[host] -= length
            host = stack
        around.append((start + length, stack, host, start))
    print_sums(stacks)


def read_message(lines):
    message = collections.defaultdict(list)
    for line in lines:
        key, _, value = line.strip().partition(" ")
        if key == "}":
            break
        if value == "{":
            message[key].append(read_message(lines))
        elif value.startswith('"'):
            message[key[:-1]].append(ast.literal_eval("b" + value).decode())
        else:
            message[key[:-1]].append(json.loads(value))
    return message


def pprof(weight):
    profile = read_message(sys.stdin)
    strings = profile["string_table"]
    names = {f["id"][0]: strings[f["name"][0]] for f in profile["function"]}
    column = [strings[t["type"][0]] for t in profile["sample_type"]].index(weight)
    locations, stacks = {}, collections.Counter()
    for location in profile["location"]:
        frames = [names[line["function_id"][0]] for line in location["line"]]
        locations[location["id"][0]] = [name + "_[i]" for name in frames[:-1]] + frames[-1:]
    for sample in profile["sample"]:
        frames = [name for each in sample["location_id"] for name in locations[each]]
        frames += [strings[label["str"][0]] for label in sample["label"]]
        stacks[";".join(reversed(frames))] += sample["value"][column]
    print_sums(stacks)


def functions():
    own, total = collections.Counter(), collections.Counter()
    for line in sys.stdin:
        stack, weight = line.rsplit(" ", 1)
        frames = stack.split(";")
        own[frames[-1]] += int(weight)
        total.update(dict.fromkeys(frames, int(weight)))
    print_sums({f"{name} {own[name]}": weight for name, weight in total.items()})


def profile():
    own, total = collections.Counter(), collections.Counter()
    for row in json.load(sys.stdin)["functions"]:
        name = row["name"] + SUFFIXES.get(row.get("kind"), "")
        own[name] += row["self_ns"]
        total[name] += row["total_ns"]
    print_sums({f"{name} {own[name]}": weight for name, weight in total.items()})


def callgrind():
    costs = collections.Counter()
    for line in sys.stdin:
        if row := re.fullmatch(r" *([\d,]+) +\S+?:(.*?)( \[\w+\])?\n", line):
            costs[folded_name(row[2])] += int(row[1].replace(",", ""))
    print_sums(costs)


globals()[sys.argv[1]](*sys.argv[2:])
