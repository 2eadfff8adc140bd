#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Prints a seeded trace of 40 tasks, with recursion, inlined frames, interrupts and sleep."""
import random

random.seed(4)
now = 7_000_000_000


def line(task, depth, text, duration=None, mark=" ", irq=False, time=None):
    time = time or now
    shown = "" if duration is None else f"{mark} {duration // 1000}.{duration % 1000:03} us"
    print(f"{time // 10**9:5}.{time // 1000 % 10**6:06} |   {task % 4})  job{task % 9}-{task:<7} |"
          f"  {'d.h1.' if irq else '.....'} | {shown:14}|  {'  ' * depth}{text}")


def spend(ns):
    global now
    now += ns


def callees(task, depth, irq, least=0):
    total = 0
    for _ in range(random.randint(least, max(least, 3 if depth < 5 else 0))):
        spend(random.randint(60, 140))
        kind = random.random()
        if kind < 0.2 and depth < 5:
            name = f"inlined{random.randrange(4)}"
            line(task, depth, f"{name}() {{ /* (inline) */", irq=irq)
            took = callees(task, depth + 1, irq, least=1)
            line(task, depth, f"}} /* {name} (inline) */", took, "~", irq)
            total += took
        elif kind < 0.23 and not irq and not least:
            total += call(task, depth, "__sysvec_apic_timer_interrupt", True)
        elif kind < 0.26 and not irq:
            total += call(task, depth, "schedule", False, extra=50_000)
        else:
            total += call(task, depth, f"func{random.randrange(12)}", irq)
    return total


def call(task, depth, name, irq, extra=0):
    start = now
    spend(random.randint(70, 130) + extra + (900 if name == "func3" else 0))
    if random.random() < 0.4 or extra:
        line(task, depth, f"{name}();", now - start, irq=irq, time=start)
    else:
        line(task, depth, f"{name}() {{", irq=irq, time=start)
        callees(task, depth + 1, irq)
        line(task, depth, f"}} /* {name} */", now - start, irq=irq)
    return now - start


print("# tracer: function_graph\n#")
for _ in range(400):
    call(random.randrange(100, 140), 0, f"func{random.randrange(12)}", False)
    spend(5000)
call(100, 0, "last", False, extra=5000)
