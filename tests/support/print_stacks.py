#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Prints one sample for each call of the toy kernel, as another profiler would.

usage: print_stacks.py DIALECT FIXTURE

A sample is taken on the first instruction of the function. As on a real stack, a function that left
by a tail call is missing. Calls from the untraced audit_syscall() are left out, since the trace does
not show where that was called.
"""
import collections
import pathlib
import re
import sys

KERNEL_HALF = 0xFFFFFFFF80000000
Frame = collections.namedtuple("Frame", "address name offset module")
CALL = re.compile(r"\|  ( *)([\w.]+)(?: \[(\w+)\])?\(.*<-([\w.]+)\+0x(\w+)/\w+(?: \[(\w+)\])? <(\w+)>")


def read_stacks(fixture):
    starts = collections.defaultdict(list)
    for line in (fixture / "kallsyms").read_text().splitlines():
        starts[line.split()[2]].append(KERNEL_HALF + int(line.split()[0], 16))
    sites = []
    for call in map(CALL.search, (fixture / "trace-retval.txt").read_text().splitlines()):
        if not call:
            continue
        indent, callee, module, caller, offset, caller_module, address = call.groups()
        site = Frame(KERNEL_HALF + int(address, 16), caller, int(offset, 16), caller_module)
        sites[len(indent) // 2 :] = [site]
        if caller != "audit_syscall":
            start = min(starts[callee], key=lambda start: abs(start - site.address))
            yield (Frame(start, callee, 0, module), *reversed(dict.fromkeys(sites)))


def dso(frame):
    return f"/lib/modules/6.1.0/{frame.module}.ko.xz" if frame.module else "[kernel.kallsyms]"


def perf(header, line):
    def print_all(stacks):
        for number, stack in enumerate(stacks):
            print(header % f"100.{250 * number:06}" if "%" in header else header)
            for frame in stack:
                print(f"\t{frame.address:16x} {line(frame)}")
            print("\t    7f3a5c0f8a1d read+0xd (/usr/lib/libc.so.6)\n")

    return print_all


def counted(banner, before, line, after):
    def print_all(stacks):
        print(banner)
        for stack, count in collections.Counter(stacks).items():
            print(*before, *(line(frame) for frame in stack), after % count, sep="\n")

    return print_all


def in_full(frame):
    return f"{frame.name}+{frame.offset:#x} ({dso(frame)})"


BPFTRACE = "Attaching 1 probe...\n^C\n"
BCC = "Sampling at 4000 Hertz of all threads by user + kernel stack... Hit Ctrl-C to end.\n^C"
BCC_END = "    --\n    read\n    main\n    -                app (77)\n        %d\n"
DIALECTS = {
    "perf": perf("app    77 [001]   %s:     250000 cpu-clock:ppp: ", in_full),
    "perf-no-period": perf("app 77/78 %s: cycles: ", in_full),
    "perf-no-offset": perf("app    77 %s: cycles: ", lambda f: f"{f.name} ({dso(f)})"),
    "perf-no-time": perf("app    77 cycles: ", in_full),
    "bpftrace": counted(BPFTRACE, ["@["], lambda f: f"    {f.name}+{f.offset}", ", app]: %d"),
    "bpftrace-perf": counted(BPFTRACE, ["@cpu[app, "],
                             lambda f: f"\t{f.address:x} {f.name}+{f.offset}", "]: %d"),
    "bpftrace-ustack": counted(BPFTRACE, ["@[\n    read+13\n    main+40\n, "],
                               lambda f: f"    {f.name}+{f.offset}", ", app]: %d"),
    "bcc": counted(BCC, [], lambda f: f"    {f.name}", BCC_END),
    "bcc-offsets": counted(BCC, [], lambda f: f"    b'{f.name}+{f.offset:#x}'", BCC_END),
    "bcc-addresses": counted(BCC, [], lambda f: f"    {f.address:<16x} {f.name}", BCC_END),
}

DIALECTS[sys.argv[1]](list(read_stacks(pathlib.Path(sys.argv[2]))))
