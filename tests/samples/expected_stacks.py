# SPDX-License-Identifier: GPL-2.0-only
"""Usage: expected_stacks.py TRACE VMLINUX [MODULE...]

Prints what `inlay fold --weight=calls --root=none` should, from llvm-symbolizer and none of inlay.
TRACE has tasks and return addresses. support/compare_stacks.py says how inlay may know better.
"""

import collections
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CALL = re.compile(
    r"(?P<cpu>\d+)\) .*?-(?P<pid>\d+) +\|.*\|(?P<indent> +)(?P<name>[\w.]+)(?: \[\w+\])?\(.*"
    r"/\* <-(?P<host>[\w.]+)\+(?P<offset>0x\w+)/(?P<size>0x\w+)(?: \[(?P<module>\w+)\])?"
)


class Site(NamedTuple):
    host: str
    offset: int
    size: int
    module: str


def output_of(*command: str, given: str = "") -> list[str]:
    result = subprocess.run(command, input=given, text=True, stdout=subprocess.PIPE, check=True)
    return result.stdout.splitlines()


def site_of(call: re.Match[str]) -> Site:
    return Site(call["host"], int(call["offset"], 16), int(call["size"], 16), call["module"] or "")


def find_addresses(program: str, sites: list[Site]) -> list[int]:
    """Of static functions with one name, the one that is nearest in size is meant."""
    symbols = collections.defaultdict(list)
    for line in output_of("llvm-nm", "-S", "--defined-only", program):
        address, size, _, name = line.split()
        symbols[name].append((int(address, 16), int(size, 16)))
    return [min(symbols[s.host], key=lambda symbol: abs(symbol[1] - s.size))[0] + s.offset for s in sites]


def find_chains(program: str, sites: list[Site]) -> dict[Site, list[str]]:
    """The inlined functions at each site, outermost first."""
    # The instruction after a call may belong to another inlined function.
    questions = "".join(f"{address - 1:#x}\n" for address in find_addresses(program, sites))
    answers = output_of("llvm-symbolizer", "--output-style=JSON", "--functions=short", "-e", program,
                        given=questions)
    return {
        site: [frame["FunctionName"] + "_[i]" for frame in reversed(json.loads(answer)["Symbol"][:-1])]
        for site, answer in zip(sites, answers, strict=True)
    }


def find_module_chains(module: str, sites: list[Site]) -> dict[Site, list[str]]:
    """Only a linker gives the sections of a module addresses of their own."""
    with tempfile.NamedTemporaryFile() as linked:
        output_of("ld", "--unresolved-symbols=ignore-all", "--noinhibit-exec", "-e0", "-o", linked.name, module)
        return find_chains(linked.name, sites)


def main(trace: str, vmlinux: str, *modules: str) -> None:
    with open(trace, errors="replace") as file:
        calls = [call for line in file if (call := CALL.search(line))]
    sites = sorted({site_of(call) for call in calls})
    chains = find_chains(vmlinux, [site for site in sites if not site.module])
    for module in modules:
        chains |= find_module_chains(module, [site for site in sites if site.module == Path(module).stem])

    # For each task, the indentation, stack and site of its last call and of the calls around that.
    nests: dict[str, list[tuple[int, list[str], Site]]] = collections.defaultdict(list)
    counts: collections.Counter[str] = collections.Counter()
    for call in calls:
        nest = nests[call["pid"] if call["pid"] != "0" else "idle " + call["cpu"]]
        site, indent = site_of(call), len(call["indent"])
        while nest and nest[-1][0] >= indent:
            nest.pop()
        _, stack, parent_site = nest[-1] if nest else (0, [], None)
        host = site.host.removesuffix(".cold")
        if stack and host == stack[-1]:
            added = chains[site]
        elif site == parent_site:  # a tail call inherits its parent's return address
            added = []
        else:
            added = [host + "_[u]", *chains[site]]
        stack = [*stack, *added, call["name"]]
        nest.append((indent, stack, site))
        counts[";".join(stack)] += 1
    for text, count in sorted(counts.items()):
        print(text, count)


if __name__ == "__main__":
    main(*sys.argv[1:])
