#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Compares the chain, files and lines of call sites with llvm-symbolizer's.

usage: compare.py ASK VMLINUX [--module FILE.ko] [--every N] [TRACE...]

Takes the return addresses in the traces, or else every Nth call that objdump finds. Prints the
sites that differ, and fails if there are any, or if no site has an inlined function.
"""

import argparse
import bisect
import collections
import json
import os
import re
import subprocess
import sys
import tempfile

TRAMPOLINES = ("return_to_handler", "arch_rethook_trampoline")


def run(*command: str, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def text_symbols(program: str) -> list[tuple[int, str]]:
    rows = [line.split() for line in run("llvm-nm", "-n", "--defined-only", program).splitlines()]
    return [(int(r[0], 16), r[2]) for r in rows if r[1] in "tTW" and not re.match(r"\$|\.L", r[2])]


def function_ends(program: str) -> dict[int, int]:
    rows = [line.split() for line in run("llvm-nm", "-S", "--defined-only", program).splitlines()]
    return {int(r[0], 16): int(r[0], 16) + int(r[1], 16) for r in rows if int(r[1], 16)}


def calls_in_code(program: str) -> list[int]:
    listing = run("llvm-objdump", "-d", "--no-show-raw-insn", "-j", ".text", program)
    pattern = r"^ *[0-9a-f]+:\s+(?:callq?|bl|blr)\s.*\n *([0-9a-f]+):"
    return [int(m[1], 16) for m in re.finditer(f"(?={pattern})", listing, re.M)]


def calls_in_traces(traces: list[str], module: str, symbols: list[tuple[int, str]]) -> list[int]:
    starts = collections.defaultdict(list)
    for address, name in symbols:
        starts[name].append(address)
    sites = set()
    for trace in traces:
        with open(trace, errors="replace") as file:
            sites |= set(re.findall(r"<-([\w.]+)\+0x(\w+)/0x\w+(?: \[(\w+)\])?", file.read()))
    return sorted(
        starts[name][0] + int(offset, 16)
        for name, offset, owner in sites
        if owner == module and len(starts[name]) == 1
    )


def expected_chain(frames: list[dict]) -> list[tuple[str, str, int]]:
    """Outermost first. A part that gcc inlined back is called from its function's own line."""
    chain = []
    for frame in reversed(frames):
        name = frame["FunctionName"].split(".")[0]
        if chain and chain[-1][0] == name and chain[-1][2] == frame["StartLine"]:
            chain.pop()
        chain.append((name, os.path.normpath(frame["FileName"]), frame["Line"]))
    return chain


def agrees(answer: str, chain: list[tuple[str, str, int]]) -> bool:
    frames = [re.fullmatch(r"([^@]*)(?:@(.*):(\d+))?", word).groups() for word in answer.split()]
    if len(frames) != len(chain) or answer in ("unknown", "ambiguous"):
        return False
    # The host is named by the symbol table, which may choose an alias.
    return all(
        (depth == 0 or name == want[0]) and int(line or 0) == want[2] and want[1].endswith(file or "")
        for depth, ((name, file, line), want) in enumerate(zip(frames, chain))
    )


def compare(args: argparse.Namespace, program: str, module: str) -> bool:
    symbols = text_symbols(program)
    counts = collections.Counter(name for _, name in symbols)
    addresses = [address for address, _ in symbols]
    calls = calls_in_traces(args.traces, module, symbols) if args.traces else calls_in_code(program)
    ends, sites = function_ends(program), {}
    for address in calls[:: args.every]:
        start, name = symbols[bisect.bisect_left(addresses, address) - 1]
        # Past its size lies what is left of an overridden weak function.
        if counts[name] == 1 and name not in TRAMPOLINES and address <= ends.get(start, address):
            sites[address] = f"{name}+{address - start:#x}" + (f":{module}" if module else "")

    options = ["--sources", "-k", args.vmlinux] + (["--modules", args.module] if module else [])
    answers = run(args.ask, *options, stdin="".join(f"site {s}\n" for s in sites.values()))
    peers = run(
        "llvm-symbolizer", "--inlines", "--functions=short", "--output-style=JSON", "-e", program,
        stdin="".join(f"{address - 1:#x}\n" for address in sites),
    )  # fmt: skip
    nr_inlined = nr_different = 0
    for site, answer, peer in zip(sites.values(), answers.splitlines(), peers.splitlines(), strict=True):
        chain = expected_chain(json.loads(peer)["Symbol"])
        nr_inlined += len(chain) > 1
        if not agrees(answer, chain):
            nr_different += 1
            print(f"{site}:\n  got {answer}\n want {' '.join('%s@%s:%d' % f for f in chain)}")
    print(f"{len(sites)} sites, {nr_inlined} in inlined code, {nr_different} differ")
    return nr_inlined > 0 and nr_different == 0


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("ask")
    parser.add_argument("vmlinux")
    parser.add_argument("traces", nargs="*")
    parser.add_argument("--module")
    parser.add_argument("--every", type=int, default=1)
    args = parser.parse_intermixed_args()
    if not args.module:
        return not compare(args, args.vmlinux, "")
    # A linker gives the module's sections distinct addresses, without any help from libdwfl.
    with tempfile.NamedTemporaryFile() as linked:
        run("ld", "--unresolved-symbols=ignore-all", "--noinhibit-exec", "-e0", "-o", linked.name, args.module)
        name = os.path.basename(args.module).split(".")[0].replace("-", "_")
        return not compare(args, linked.name, name)


sys.exit(main())
