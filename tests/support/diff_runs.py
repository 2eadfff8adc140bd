# SPDX-License-Identifier: GPL-2.0-only
"""Writes runs of a made-up workload as annotated traces, in which tracing costs 400 ns a call.

usage: diff_runs.py DIRECTORY [KEY=VALUE...]
"""

import os
import sys
import zlib

INNER, OUTER = 150, 250
options = {
    "runs": 3,
    "rounds": 10,
    "lookup": 1000,  # the work of lookup(), in ns
    "locks": 2,  # calls of lock() in a round
    "wrappers": 10,  # functions that do no work, and so show the tracer's cost
    "helper": "inline",  # or "call", or "clone", which also splits it
    "extra": 0,  # the work of a function that is otherwise absent
    "stall": 0,  # once, in the first run
    "speeds": "1",  # of the runs' work, in turns
    "prefix": "",  # of every name
    "lost": 0,
    "irq": 0,  # the work of an interrupt in each round
    "sleep": 0,  # the time off the CPU in each round
}


def call(name, work, *callees):
    return name, work, callees


def one_round():
    lookup = call("lookup", options["lookup"], call("hash", 0))
    helper = {
        "inline": call("helper", None, lookup),
        "call": call("helper", 500, lookup),
        "clone": call("helper.isra.0", 100, call("helper.part.0", 400, lookup)),
    }[options["helper"]]
    callees = [helper] + [call("lock", 200)] * options["locks"]
    if options["extra"]:
        callees.append(call("audit", options["extra"]))
    if options["irq"]:
        callees.append(call("__sysvec_apic_timer_interrupt", options["irq"]))
    if options["sleep"]:
        callees.append(call("schedule", options["sleep"], call("finish_task_switch", 0)))
    own = 2500 if options["helper"] == "inline" else 2000
    trivial = [call(f"wrapper{i}", 0, call(f"getter{i}", 0)) for i in range(options["wrappers"])]
    return [call("sys_open", own, *callees), call("sys_close", 6100, *trivial)]


def count_traced(callees):
    return sum(1 if work is not None else count_traced(more) for _, work, more in callees)


def write_call(lines, node, depth, speed):
    name, work, callees = node
    name, place = options["prefix"] + name, len(lines)
    lines.append("")
    ns = sum(write_call(lines, callee, depth + 1, speed) for callee in callees)

    def line(time, body):
        return f" 0)  load-{pid} | {time:<14}|  {'  ' * depth}{body}\n"

    if work is None:
        lines[place] = line("", f"{name}() {{ /* (inline) */")
        lines.append(line(f"~ {ns / 1000:.3f} us", f"}} /* {name} (inline) */"))
        return ns
    ns += round(work * speed) + INNER + OUTER * count_traced(callees)
    if name == "lock":
        ns, options["stall"] = ns + options["stall"], 0
    lines[place] = line("", f"{name}() {{") if callees else line(f"  {ns / 1000:.3f} us", f"{name}();")
    if callees:
        lines.append(line(f"  {ns / 1000:.3f} us", "}"))
    return ns


for argument in sys.argv[2:]:
    key, value = argument.split("=")
    options[key] = type(options[key])(value)
os.makedirs(sys.argv[1])
speeds = options["speeds"].split(",")
for run in range(options["runs"]):
    # The clock is exact, so only the task tells one run from another.
    pid = 100000 + zlib.crc32(f"{sys.argv[1]}/{run}".encode()) % 900000
    text = []
    for number in range(options["rounds"]):
        for top in one_round():
            write_call(text, top, 0, float(speeds[run % len(speeds)]))
        if options["lost"] and number == 1:
            text.append(f"CPU:0 [LOST {options['lost']} EVENTS]\n")
    with open(f"{sys.argv[1]}/run{run + 1}.txt", "w", encoding="utf-8") as file:
        file.write("# tracer: function_graph\n#\n" + "".join(text))
