#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the tooltips of a flame graph say in a browser, beside what inlay profile prints.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

need_browser
set -e

# views NAME ARGUMENT...: the profile of an input, and pictures of it that leave out no frame.
views() {
	"$INLAY" profile -q --json "${@:2}" >"$1.json"
	"$INLAY" flame -q --min-width 0 -o "$1.svg" "${@:2}"
	"$INLAY" flame -q --min-width 0 -o "$1-reversed.svg" --reverse "${@:2}"
}

annotated_trace >trace
views small trace
views toy -k "$BUILD/fixture/vmlinux" "$BUILD/fixture/trace.txt"
if [ -d "$SAMPLES/traces" ]; then
	real=(-k "$SAMPLES/kernels/A/vmlinux" --modules "$SAMPLES/kernels/A" -G vfs_write "$SAMPLES/traces/ext2-module.txt")
	views ext2 "${real[@]}"
	views subtracted --overhead=subtract "${real[@]}"
fi
"$INLAY" flame -q -o calls.svg --weight=calls trace
"$INLAY" flame -q -o calls-reversed.svg --weight=calls --reverse trace
# sample FUNCTION EVENT PERIOD: as perf script prints one.
sample() {
	printf 'cat 7 [000] 1.000000: %s %s:\n\tffffffff81000010 %s+0x10 ([kernel.kallsyms])\n\n' "$3" "$2" "$1"
}
{
	sample busy cycles 9000
	sample busy L1-dcache-loads 1000
	sample stalled cycles 1000
	sample stalled L1-dcache-loads 1000
	sample stalled L1-dcache-load-misses 400
	sample stalled LLC-loads 300
	sample stalled LLC-load-misses 100
} | "$INLAY" flame -q -o caches.svg --color-by=bottleneck -
# 1.125 us and 3.125% lie just between two roundings.
printf ' 0)   %s us    |  %s();\n' 1.125 a 34.875 b | "$INLAY" flame -q -o ties.svg -

PYTHONPATH=$ROOT/tests/support python3 -X utf8 - <<'EOF'
import json, os, re
from collections import Counter

from flame_page import run_in_browsers

KINDS = {"inlined": "inline", "not inlined": "traced", "not inlined, untraced": "untraced"}

def identify(tooltip):
    """As profile tells functions apart. None for a frame that is no function."""
    name, kind, place, *_ = tooltip.split("\n") + ["", ""]
    kind = KINDS.get(kind.removesuffix(", inferred"))
    name, _, module = name.removesuffix("]").partition(" [")
    return kind and (name, kind, module if kind != "inline" else "", place if ": " not in place else "")

def printed(name, figure):
    return Counter({
        (row["name"], row["kind"], row["module"] or "", f"{row['file']}:{row['line']}" if row["file"] else ""): row[figure]
        for row in json.load(open(f"{name}.json"))["functions"] if row[figure] and row["kind"] != "marker"})

def read(label, tooltip):
    """The exact figure in a line, or 0."""
    line = re.search(f"^{label}: (.*)", tooltip, re.M)
    figure = line and (re.search(r"([\d,]+) ns", line[1]) or re.match(r"[\d,]*\d()", line[1]))
    return int((figure[1] or figure[0]).replace(",", "")) if figure else 0

def add_up(stacks, label):
    """A frame inside another of its function adds nothing to a total."""
    sums, path = Counter(), []
    for depth, tooltip in stacks:
        path[depth:] = [identify(tooltip)]
        if path[-1] and (label != "total" or path[-1] not in path[:-1]):
            sums[path[-1]] += read(label, tooltip)
    return +sums

def compare(page, name):
    page.open(f"{name}.svg")
    stacks = page.stacks()
    page.check(f"{name}: the whole is profile's", read("total", stacks[0][1]), json.load(open(f"{name}.json"))["total_ns"])
    # A call that is left without time has no frame.
    for label, figure in [("total", "total_ns"), ("self", "self_ns")] + [("calls", "calls")] * (name != "subtracted"):
        page.check(f"{name}: the frames of each function add up to its {figure}", add_up(stacks, label), printed(name, figure))
    selfs = printed(name, "self_ns")
    page.check(f"{name}: each frame has its function's self time in all stacks",
               [text for _, text in stacks if read("self in all stacks", text) != selfs[identify(text)]], [])
    page.open(f"{name}-reversed.svg")
    first_row = [(0, text) for depth, text in page.stacks() if depth == 1]
    page.check(f"{name}: so has the first row of --reverse", add_up(first_row, "self"), selfs)

def test_profile(page):
    for name in "small", "toy", "ext2", "subtracted":
        if os.path.exists(f"{name}.svg"):
            compare(page, name)
        else:
            page.tap.skip(f"{page.NAME}: {name}", "SAMPLES is not set")

def figures(page, path, *names):
    """Those in the first tooltip of each name."""
    page.check_same_as_file(f"the script draws {path} as the file has it", path)
    tooltips = {frame["name"]: frame["tooltip"] for frame in reversed(page.frames())}
    return [tooltips[name].split("\n")[2:] for name in names]

def test_words(page):
    page.check("calls of an untraced frame are not counted, and those of an inlined one only in part",
               [lines[-1] for lines in figures(page, "small.svg", "ksys_read", "new_sync_read")],
               ["calls: not counted", "calls: 1 seen to make traced calls"])
    page.check("--weight=calls tells a frame's calls from those under it",
               figures(page, "calls.svg", "vfs_read", "_raw_spin_lock", "ksys_read"),
               [["with callees: 5 calls, 62.50%", "calls in all stacks: 1 call, 12.50%", "calls: 1"],
                ["with callees: 1 call, 12.50%", "calls in all stacks: 2 calls, 25.00%", "calls: 1"],
                ["under it: 5 calls, 62.50%", "calls: not counted"]])
    whose = "of the function in the first row, when reached this way:"
    page.check("--reverse says whose figures a caller has",
               figures(page, "small-reversed.svg", "_raw_spin_lock", "new_sync_read"),
               [["self: 1.50 us (1,500 ns), 15.00%", "calls: 2"], [whose, "self: 500 ns, 5.00%", "calls: 1"]])
    page.check("also in calls", figures(page, "calls-reversed.svg", "_raw_spin_lock", "ksys_read"),
               [["calls: 2 calls, 25.00%"], [whose, "calls: 1 call, 12.50%"]])
    page.check("a tie is rounded as in the tables", figures(page, "ties.svg", "a")[0][0], "total: 1.12 us (1,125 ns), 3.12%")

def test_caches(page):
    page.check("a tooltip divides the loads among the levels", figures(page, "caches.svg", "stalled")[0][-1],
               "loads: 60.00% L1, 10.00% L2, 20.00% last-level cache, 10.00% memory")
    by_misses = page.values("fill")
    page.choose("coloring", "weight")
    page.check("the misses give the bottleneck its colour, and not the weight",
               [by_misses["stalled"], by_misses["busy"] != by_misses["stalled"]], [page.values("fill")["busy"], True])

run_in_browsers(test_profile, test_words, test_caches)
EOF
