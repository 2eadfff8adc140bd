#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The differential flame graph in a browser.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

need_browser
set -e

# one_run FUNCTION:MICROSECONDS...: a trace in which vfs_read calls these, and takes 10 us itself.
one_run() {
	local call total=10
	echo ' 0)   </text>-10   |               |  vfs_read() {'
	for call; do
		printf ' 0)   </text>-10   | ! %d.000 us  |    %s();\n' "${call#*:}" "${call%:*}"
		total=$((total + ${call#*:}))
	done
	printf ' 0)   </text>-10   | ! %d.000 us  |  }\n' $total
}

mkdir base new inlined outlined
for i in 1 2 3; do
	one_run slower:100 faster:400 same:200 gone:150 often:100 >base/$i
	one_run slower.isra.0:700 faster:100 same:200 fresh:120 often:50 often:50 >new/$i
	# Another task each time, or the runs would be copies.
	sed -i "s/>-10 />-1$i /" base/$i new/$i
done
cp "$BUILD/fixture/trace.txt" inlined/
cp "$BUILD/fixture/other/trace.txt" outlined/
compare() {
	"$INLAY" diff -q --overhead=keep --svg "$@" >/dev/null 2>err
}
compare self.svg base new
compare total.svg --color-by=total base new
compare calls.svg --weight=calls base new
compare outlined.svg -k "$BUILD/fixture/vmlinux" -k "$BUILD/fixture/other/vmlinux" inlined outlined
compare inlined.svg -k "$BUILD/fixture/other/vmlinux" -k "$BUILD/fixture/vmlinux" outlined inlined

# describe NAME ARGUMENT...: a picture, a table and JSON of one comparison.
describe() {
	"$INLAY" diff -q --svg "$1.svg" "${@:2}" >"$1.txt" 2>err
	"$INLAY" diff -q --json --all "${@:2}" >"$1.json" 2>err
}
describe small --overhead=keep base new
describe toy --overhead=keep -k "$BUILD/fixture/vmlinux" -k "$BUILD/fixture/other/vmlinux" inlined outlined
[ ! -d "$SAMPLES/hunt" ] || describe hunt -k "$SAMPLES/kernels/A/vmlinux" -k "$SAMPLES/kernels/B/vmlinux" \
	"$SAMPLES/hunt/A" "$SAMPLES/hunt/B-slow"

PYTHONPATH=$ROOT/tests/support python3 -X utf8 - <<'EOF'
import json, os, re
from collections import Counter

from flame_page import run_in_browsers

def test_view(page):
    def tinted():
        """The names of the red frames, and of the blue ones."""
        tints = {name: int(fill[1:3], 16) - int(fill[5:], 16) for name, fill in page.values("fill").items()}
        return [{name for name in tints if sign * tints[name] > 16} for sign in (1, -1)]

    for path in "total.svg", "calls.svg", "outlined.svg", "self.svg":
        page.check_same_as_file(f"the script draws {path} as the file has it", path)

    page.check("slower is red, and faster is blue", tinted(), [{"slower", "fresh"}, {"faster", "gone"}])
    labels, tooltips, widths = (page.values(key) for key in ("label", "tooltip", "width"))
    page.check("new and removed frames are marked", [labels[name] for name in ("fresh", "gone", "same")],
               ["+fresh", "×gone", "same"])
    page.check("the legend explains the marks", {"new", "removed"} <= set(page.legend()), True)
    page.check("a removed frame keeps its room", round(widths["gone"] / widths["same"], 2), 0.75)
    page.check("a tooltip gives both sides", tooltips["faster"].split("\n")[3:5],
               ["self: 400 us → 100 us (-300 us, -75.0%)", "called: 1 time → 1 time"])
    page.check("so does a search", page.search("slower"), "Matched: 10.42% → 56.91%")
    page.press("Escape")

    page.choose("scope", "total")
    page.check("by total, the callers are red too", tinted()[0], {"all", "</text>", "vfs_read", "slower", "fresh"})
    page.choose("scope", "self")
    page.choose("measure", "calls")
    page.check("in calls, other frames have changed", tinted(), [{"often", "fresh"}, {"gone"}])
    page.check("and the legend follows", ["fewer" in page.legend(), "faster" in page.legend()], [True, False])
    page.click(page.frame("gone"))
    page.check("a removed frame can be zoomed to", page.values("width")["gone"], 1175)
    page.choose("scope", "total")
    view, link = page.frames(), page.eval("location.hash")
    page.open("self.svg", link)
    page.check("a link has the diff's switches", [link, page.frames()],
               ["#zoom=%3C%2Ftext%3E;vfs_read;gone&scope=total&measure=calls", view])

    for path, change in ("outlined.svg", "no longer inlined"), ("inlined.svg", "now inlined"):
        page.open(path)
        page.check(f"a function is marked as {change}",
                   [f"change: {change}" in page.values("tooltip")["new_sync_read"], change in page.legend()],
                   [True, True])
    whole = page.values("tooltip")["all"]
    page.click(page.control("show-inlined"))
    tooltips = page.values("tooltip")
    page.check("hiding inlined frames keeps the totals", ["new_sync_read" in tooltips, tooltips["all"]], [False, whole])

def sum_tooltips(stacks):
    """By function, figure and side: the sum of what its frames say, and how far rounding may move it."""
    scales = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "time": 1}
    sums, slack, path = Counter(), Counter(), []
    for depth, tooltip in stacks:
        file = re.search(r"^(\S+):\d+$", tooltip, re.M)
        path[depth:] = [(tooltip.split("\n")[0].split(" [")[0], file and file[1])]
        for label, figure in ("self", "self_ns"), ("total", "total_ns"), ("called", "calls"):
            line = re.search(f"^{label}: (.*→.*)", tooltip, re.M)
            if not line or (label == "total" and path[-1] in path[:-1]):
                continue
            for side, (text, unit) in zip(("base", "new"), re.findall(r"([-\d.,]+) (ns|us|ms|s|time)", line[1])):
                sums[path[-1], figure, side] += float(text.replace(",", "")) * scales[unit]
                slack[path[-1], figure, side] += 0.501 * 10 ** -len(text.partition(".")[2]) * scales[unit] * (unit != "time")
    return sums, slack

def test_figures(page):
    for name in "small", "toy", "hunt":
        if not os.path.exists(f"{name}.svg"):
            page.tap.skip(f"{page.NAME}: {name}", "SAMPLES is not set")
            continue
        result, headline = json.load(open(f"{name}.json")), open(f"{name}.txt").readline().strip()
        page.open(f"{name}.svg")
        stacks = page.stacks()
        root = stacks[0][1].split("\n")
        page.check(f"{name}: the root has the table's figures", [root[1], root[2].split(" (")[0]],
                   [headline, "total: {} → {}".format(*re.search("from (.*) to (.*)", headline).groups())])
        page.check(f"{name}: no tooltip reads 0 → 0", [text for _, text in stacks if re.search(r": 0( \w+)? → 0\b", text)], [])
        marked = page.eval("""[...drawn.values()].map(({ frame }) => describe(frame))
            .filter((text) => /change: .*inlined/.test(text))""")
        page.check(f"{name}: each function whose inlining changed is drawn, with its mark",
                   {text.split("\n")[0].split(" [")[0] for text in marked}, {row["name"] for row in result["inlining"]})
        sums, slack = sum_tooltips(stacks)
        printed = {((row["name"], row.get("file")), figure, side): row[side][figure] for row in result["functions"]
                   for figure in ("self_ns", "total_ns", "calls") for side in ("base", "new")}
        page.check(f"{name}: the tooltips add up to each function's figures",
                   [len(printed) > 0, [key for key in printed if abs(sums[key] - printed[key]) > slack[key] + 0.01]], [True, []])

run_in_browsers(test_view, test_figures)
EOF
