#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""
Usage: invariants.py PROPERTY SEED [OPTION...]

Writes trace.txt, a noisy trace with planted errors, and checks one property of $INLAY on it.

    origins   no filter moves an error's origin
    rows      no filter changes the figures of a row that keeps its calls, under the time OPTIONs
    views     each row of profile agrees with itself and with latency, under the time OPTIONs
"""
import errno
import json
import os
import random
import re
import subprocess
import sys

INNER_NS, OUTER_NS, NOISE_NS = 700, 900, 500
TIMER = "__sysvec_apic_timer_interrupt"
ERRORS = [errno.ENOENT, errno.EINVAL, errno.EIO]
NR_LEVELS = 5
NAMES = [f"f{level}{letter}" for level in range(NR_LEVELS) for letter in "abc"] + ["anywhere"]


class Call:
    """A call that fails does so by itself, or passes on the error of one callee, its cause."""

    def __init__(self, level, error=0, name=None, irq=False):
        self.name = name or random.choice(NAMES[3 * level:3 * level + 3] + NAMES[-1:] * bool(level))
        self.error, self.irq, self.cause, self.callees = error, irq, None, []
        if level + 1 == NR_LEVELS or name == "schedule":
            return
        handled = [0] * 6 + [other for other in ERRORS if other != error]
        for _ in range(random.randrange(3)):
            self.callees.append(Call(level + 1, random.choice(handled), irq=irq))
        if error and random.random() < 0.7:
            self.cause = Call(level + 1, error, irq=irq)
            self.add(self.cause)
        if not irq and random.random() < 0.1:
            self.add(Call(level + 1, name="schedule"))
        # What an interrupt returns has nothing to do with the call that it strikes.
        if not irq and random.random() < 0.1:
            self.add(Call(level + 1, error, TIMER, irq=True))

    def add(self, callee):
        self.callees.insert(random.randint(0, len(self.callees)), callee)

    def origin(self):
        if self.cause:
            return self.cause.origin()
        made = [callee.name for callee in self.callees if callee.name != TIMER]
        return errno.errorcode[self.error], self.name, made[-1] if made else None


class Trace:
    def __init__(self):
        self.lines, self.by_start = ["# tracer: function_graph"], {}
        for _ in range(80):
            self.pid = random.randrange(100, 104)
            self.write(Call(0, random.choice(ERRORS + [0])), 0)
        with open("trace.txt", "w", encoding="ascii") as file:
            print(*self.lines, sep="\n", file=file)

    def line(self, depth, text, duration=None):
        # Each line has a time of its own, by which it is found again.
        stamp = f"1.{len(self.lines) * 100:06}"
        shown = "" if duration is None else f"  {duration // 1000}.{duration % 1000:03} us"
        self.lines.append(f"{stamp:>12} |   {self.pid % 2})  job-{self.pid:<7} | {shown:14}|  "
                          f"{'  ' * depth}{text}")
        return stamp

    def write(self, call, depth):
        took = INNER_NS + random.randint(-NOISE_NS, NOISE_NS)
        took += 50_000 * (call.name == "schedule") + 2000 * call.name.endswith("c")
        result = f"ret={-call.error or '0x0'}"
        if not call.callees:
            self.by_start[self.line(depth, f"{call.name}(); /* {result} */", took)] = call
            return took
        self.by_start[self.line(depth, f"{call.name}() {{")] = call
        took += sum(OUTER_NS + self.write(callee, depth + 1) for callee in call.callees)
        self.line(depth, f"}} /* {call.name} {result} */", took)
        return took


def inlay(*arguments):
    return subprocess.run([os.environ["INLAY"], *arguments, "-q", "trace.txt"], check=True,
                          capture_output=True, text=True).stdout


def shortenings():
    return [["--graph-opts", f"depth={random.randint(1, 3)}"],
            ["--graph-opts", f"thresh={random.randint(3, 20)}"],
            ["--hide", random.choice(NAMES)]]


def filters():
    """Each filter alone, then some together."""
    single = shortenings() + [[option, random.choice(NAMES)] for option in ("-g", "-N", "-G")]
    single.append(["-T", f"f[{random.randrange(2)}3]*"])
    return single + [sum(random.sample(single, 3), []) for _ in range(3)]


def origins(trace, _):
    mark = re.compile(r"(\w+)(?:\(\); /\*)? ret=\S+ \*/ /\* error: (\w+) starts "
                      r"(?:here|below what is shown, in (\w+))(?:; its last call was (\w+))? \*/")
    nr_shown = nr_hidden = 0
    for options in [[], ["--irqs=drop"], ["--irqs=separate"], *filters(), *filters()]:
        for graph in inlay("report", "--error", *options).split("# task: ")[1:]:
            top = trace.by_start[re.search(r"\d\.\d{6}", graph)[0]]
            (marked, error, below, last), = mark.findall(graph)
            assert (error, below or marked, last or None) == top.origin(), (options, graph)
            nr_shown, nr_hidden = nr_shown + (not below), nr_hidden + bool(below)
    assert nr_shown > 100 and nr_hidden > 100, (nr_shown, nr_hidden)


def profile(*options):
    rows = json.loads(inlay("profile", "--json", *options))["functions"]
    return {row["name"]: row for row in rows if row["kind"] == "traced"}


def without_graphs(text):
    return re.sub(r"(?m)^.*\|  .*[;{}].*\n", "", text)


def rows(_, times):
    whole, nr_compared = profile(*times), 0
    for options in filters():
        for name, row in profile(*times, *options).items():
            if row["calls"] == whole[name]["calls"]:
                # A call takes over the self time of its callees that are left out.
                assert row["self_ns"] >= whole[name]["self_ns"], (options, row, whole[name])
                assert {**row, "self_ns": 0} == {**whole[name], "self_ns": 0}, (options, row)
                nr_compared += 1
    assert nr_compared > 20, nr_compared

    name = random.choice(NAMES[-4:] + NAMES[:3] + ["anywhere"] * 3)
    for pattern in name, "f[13]*":
        latency = ["latency", "-n", "-T", pattern, *times]
        want = without_graphs(inlay(*latency, "--slowest", "999"))
        for options in shortenings() + [["--hide", pattern]]:
            assert without_graphs(inlay(*latency, "--slowest", "999", *options)) == want, options
        assert want.startswith(inlay(*latency, *sum(shortenings(), [])))


def views(_, times):
    found = profile(*times)
    for name in found.keys() & {"anywhere", "schedule", TIMER, *random.sample(NAMES, 4)}:
        row = found[name]
        figures = dict(re.findall(r"(?m)^ *([a-z ]+): +(\d+)$",
                                  inlay("latency", "-n", "-T", name, *times)))
        total, *others = (int(figures[label])
                          for label in ("total time", "count", "avg time", "min time", "max time"))
        assert others == [row[key] for key in ("calls", "mean_ns", "min_ns", "max_ns")], row
        assert row["min_ns"] <= row["mean_ns"] <= row["max_ns"], row
        assert abs(row["calls"] * row["mean_ns"] - total) <= row["calls"] / 2, row
        # Profile counts the time of a recursive call once.
        assert row["total_ns"] == total or name == "anywhere" and row["total_ns"] < total, row


random.seed(" ".join(sys.argv[2:]))
globals()[sys.argv[1]](Trace(), sys.argv[3:])
