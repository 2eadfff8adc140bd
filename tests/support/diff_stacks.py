#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Writes a directory of sampled runs, as perf script or bpftrace prints them.

usage: diff_stacks.py DIRECTORY [KEY=VALUE...]

Ten system calls have ten helpers each, and a run has about 1,000 samples of them.

runs=5        how many
slowness=1    of the machine
extra=0       more samples in helper_3_4(), in percent of the others
irq=0         samples in an interrupt, in percent of the others
idle=0        and in the idle loop
event=cpu-clock, or bpftrace for that tool's text
"""
import collections
import pathlib
import random
import sys

directory = pathlib.Path(sys.argv[1])
options = {"runs": "5", "slowness": "1", "extra": "0", "irq": "0", "idle": "0", "event": "cpu-clock"}
options.update(word.split("=") for word in sys.argv[2:])
random.seed(directory.name)

weights = {
    (f"helper_{call}_{helper}", f"sys_{call}", "do_syscall_64"): 1.0
    for call in range(10)
    for helper in range(10)
}
weights["helper_3_4", "sys_3", "do_syscall_64"] += float(options["extra"])
weights["net_rx", "common_interrupt", "asm_common_interrupt", "sys_1", "do_syscall_64"] = float(options["irq"])
weights["default_idle", "do_idle", "cpu_startup_entry", "start_secondary"] = float(options["idle"])

directory.mkdir()
for run in range(int(options["runs"])):
    count = 10 * sum(weights.values()) * float(options["slowness"]) * random.uniform(0.92, 1.08)
    stacks = random.choices(list(weights), list(weights.values()), k=round(count))
    with open(directory / f"run{run + 1}.txt", "w") as out:
        if options["event"] == "bpftrace":
            for stack, number in collections.Counter(stacks).items():
                print("@[", *(f"    {name}+16" for name in stack), f"]: {number}", sep="\n", file=out)
            continue
        for number, stack in enumerate(stacks):
            print(f"work   77 [000]  {100 + number / 4000:.6f}:     250000 {options['event']}: ", file=out)
            for name in stack:
                print(f"\tffffffff81000010 {name}+0x10 ([kernel.kallsyms])", file=out)
            print(file=out)
