#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""migrations.py SEED [OPTION...]: tasks that sleep and wake on any CPU, as the kernel prints them.

Writes one run as named.txt, with the task column, and as unnamed.txt, without. Each leaf has a name
of its own, and the other functions share a few, so that many stacks look alike.

  time         with the time column
  no-switch    finish_task_switch() is not traced
  no-banners   the banners are taken out
"""
import itertools
import random
import sys

RULE = " " + "-" * 42
seed, *options = sys.argv[1:]
rng = random.Random(int(seed))
leaves = itertools.count()


def call(name, depth):
    """Yields (name, depth) for an entry, (None, depth) for an exit, and None to sleep."""
    yield name, depth
    if name == "schedule":
        yield None
        if "no-switch" not in options:
            yield from call("finish_task_switch", depth + 1)
    elif name.startswith("inner"):
        for _ in range(rng.randint(1, 3)):
            kinds = [f"leaf{next(leaves)}", "schedule"] + [f"inner{rng.randrange(3)}"] * (depth < 3)
            yield from call(rng.choice(kinds), depth + 1)
    yield None, depth


def run(nr_tasks, nr_cpus):
    """Yields (time, cpu, pid, depth, name, duration); an entry has no duration."""
    work = lambda: (step for _ in range(8) for step in call(f"inner{rng.randrange(3)}", 0))
    waiting, running, now = [(100 + n, work(), []) for n in range(nr_tasks)], {}, 10**9
    # A task that is kept to a few CPUs leaves some without a banner.
    allowed = {pid: rng.sample(range(nr_cpus), rng.randint(2, 3)) for pid, _, _ in waiting}
    while running or waiting:
        cpu = rng.randrange(nr_cpus)
        ready = [task for task in waiting if cpu in allowed[task[0]]]
        if cpu not in running and ready and rng.random() < 0.3:
            running[cpu] = rng.choice(ready)
            waiting.remove(running[cpu])
        if cpu not in running:
            continue
        pid, steps, stack = running[cpu]
        step, now = next(steps, "done"), now + rng.randrange(1000, 20000)
        if step is None:
            waiting.append(running.pop(cpu))
        elif step == "done":
            del running[cpu]
        elif step[0]:
            stack.append((step[0], now))
            yield now, cpu, pid, step[1], step[0], None
        else:
            name, start = stack.pop()
            yield now, cpu, pid, step[1], name, now - start


def write(path, records, named):
    task = lambda pid: f"task-{pid}".center(14)
    last_pid, entered = {}, {}
    with open(path, "w") as out:
        for now, cpu, pid, depth, name, ns in records:
            if last_pid.get(cpu, pid) != pid and "no-banners" not in options:
                print(f"{RULE}\n {cpu}) {task(last_pid[cpu])} => {task(pid)}\n{RULE}\n", file=out)
            last_pid[cpu] = pid
            if ns is None:
                entered[cpu, depth], body = name, f"{name}() {{"
            else:
                body = "}" if entered.pop((cpu, depth), None) == name else f"}} /* {name} */"
            time = f"{now // 10**9:5}.{now // 1000 % 10**6:06} |  " if "time" in options else ""
            took = "" if ns is None else f"  {ns // 1000}.{ns % 1000:03} us"
            print(f"{time} {cpu}) {task(pid) + ' | ' if named else ''}{took:14}|  {'  ' * depth}{body}",
                  file=out)


records = list(run(rng.randint(1, 5), rng.randint(3, 9)))
write("named.txt", records, True)
write("unnamed.txt", records, False)
