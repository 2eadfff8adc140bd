#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""machine.py TRACE SEED [losses] [no-task-column]: replays the calls of TRACE on a made-up machine.

Several tasks share three CPUs. They sleep, migrate, write markers and are interrupted, also inside
the tracer's hooks. Writes trace.txt as the kernel would print it, and truth.folded with the self
time of each physical stack as it really was.
"""
import collections
import random
import re
import sys

NR_CPUS, NR_TASKS, CALLS_PER_TASK = 3, 5, 12
CALL = re.compile(r"\|  ( *)([\w.]+(?: \[\w+\])?)\(\)( \{|;)( /\* <-.*\*/)?$")
RULE = " " + "-" * 42


def read_calls(path):
    roots, stack = [], []
    for match in filter(None, map(CALL.search, open(path))):
        call = (match[2], match[4] or "", [])
        del stack[len(match[1]) // 2:]
        (stack[-1][2] if stack else roots).append(call)
        stack.append(call)
    return roots


INTERRUPT = [("irq_enter_rcu", "", []), ("__sysvec_timer", "", [("tick", "", [])]), ("irq_exit_rcu", "", [])]
SCHEDULE = ("schedule", "", [None, ("finish_task_switch", "", [])])


class Task:
    """A generator of (kind, depth, name, detail); None stands for going to sleep."""

    def __init__(self, pid, calls, rng, truth):
        self.pid, self.rng, self.truth = pid, rng, truth
        self.steps = (step for call in calls for step in self.run(call, (), 0, True))

    def interrupt(self, path, depth):
        spent = 0
        for call in INTERRUPT:
            spent += yield from self.run(call, path, depth, False, 20000)
        return spent

    def run(self, call, path, depth, lively, least=100):
        """Returns all the time that the call cost its parent."""
        name, site, callees = call
        chance = lambda: lively and self.rng.random() < 0.04
        own, inside, outside = self.rng.randrange(least, least + 900), 0, 0
        self.truth[re.sub(r" \[\w+\]", "", ";".join(path + (name,)))] += own
        struck_early = chance()
        if struck_early:
            inside += yield from self.interrupt(path + (name,), depth + 1)
        yield "entry", depth, name, site
        for callee in callees:
            if callee is None:
                yield None
                continue
            if chance():
                yield "comment", depth + 1, "marker: fake() {", ""
            if chance():
                inside += yield from self.interrupt(path + (name,), depth + 1)
            if chance():
                inside += yield from self.run(SCHEDULE, path + (name,), depth + 1, False)
            inside += yield from self.run(callee, path + (name,), depth + 1, lively)
        # With one in each hook, the durations could not tell which of the two they include.
        if chance() and not struck_early:
            outside += yield from self.interrupt(path, depth + 1)
        yield "exit", depth, name, own + inside
        if chance():
            outside += yield from self.interrupt(path, depth + 1)
        return own + inside + outside


def duration(ns):
    if ns is None:
        return " " * 14
    mark = " +!#*"[sum(ns > 10**power for power in range(4, 8))]
    return f"{mark} {ns // 1000}.{ns % 1000:03} us".ljust(14)


def schedule(tasks, rng):
    """The records of all CPUs in the order of time, as (cpu, pid, step)."""
    running, waiting = {}, collections.deque(tasks)
    while running or waiting:
        cpu = rng.randrange(NR_CPUS)
        if cpu not in running and waiting:
            running[cpu] = waiting.popleft()
        if cpu in running:
            step = next(running[cpu].steps, "done")
            if step is None:
                waiting.append(running.pop(cpu))
            elif step == "done":
                del running[cpu]
            else:
                yield cpu, running[cpu].pid, step


def lose(records, rng):
    missing = collections.defaultdict(int)
    lost = collections.Counter()
    for cpu, pid, step in records:
        if not missing[cpu] and rng.random() < 0.004:
            missing[cpu] = rng.randrange(1, 60)
        if missing[cpu]:
            missing[cpu] -= 1
            lost[cpu] += 1
            continue
        if lost[cpu]:
            yield cpu, None, ("lost", 0, "", lost.pop(cpu))
        yield cpu, pid, step


def print_trace(records, task_column, out):
    task = lambda pid: f"task-{pid}".center(14)
    last_pid, merged = {cpu: 999 for cpu in range(NR_CPUS)}, set()
    print("# tracer: function_graph", file=out)
    for index, (cpu, pid, (kind, depth, name, detail)) in enumerate(records):
        if index in merged:
            continue
        if kind == "lost":
            print(f"CPU:{cpu} [LOST {detail} EVENTS]", file=out)
            continue
        if last_pid[cpu] != pid:
            print(f"{RULE}\n {cpu}) {task(last_pid[cpu])} => {task(pid)}\n{RULE}\n", file=out)
        last_pid[cpu] = pid
        ns, body = None, f"/* {name} */"
        if kind == "exit":
            ns, body = detail, f"}} /* {name} */"
        elif kind == "entry":
            after = next((i for i in range(index + 1, len(records)) if records[i][0] == cpu), None)
            body = f"{name}() {{{detail}"
            if after and records[after][1] == pid and records[after][2][:3] == ("exit", depth, name):
                merged.add(after)
                ns, body = records[after][2][3], f"{name}();{detail}"
        columns = f" {cpu}) " + (task(pid) + " | " if task_column else "")
        print(f"{columns}{duration(ns)}|  {'  ' * depth}{body}", file=out)


def main(path, seed, *options):
    rng, truth, calls = random.Random(int(seed)), collections.Counter(), read_calls(path)
    tasks = [Task(100 + n, rng.choices(calls, k=CALLS_PER_TASK), rng, truth) for n in range(NR_TASKS)]
    records = schedule(tasks, rng)
    with open("trace.txt", "w") as out:
        print_trace(list(lose(records, rng) if "losses" in options else records), "no-task-column" not in options, out)
    with open("truth.folded", "w") as out:
        out.writelines(sorted(f"{stack} {ns}\n" for stack, ns in truth.items()))


main(*sys.argv[1:])
