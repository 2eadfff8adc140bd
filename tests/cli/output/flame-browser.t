#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The flame graph in a browser.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

need_browser
set -e
annotated_trace | "$INLAY" flame -q -o trace.svg -
annotated_trace | "$INLAY" flame -q -o turned.svg --reverse --inverted --color-by=bottleneck -
hostile_trace | "$INLAY" flame -q -o hostile.svg --title '</title>]]><script>alert(1)</script>' -
printf '%s\n' 'main;big 99999' 'main;mid;tiny 2' 'main;mid 998.5' "$(seq -s';' -f 'f%g' 80) 9000" |
	"$INLAY" flame -q -o stacks.svg -

PYTHONPATH=$ROOT/tests/support python3 - <<'EOF'
from flame_page import FlamePage

FULL = 1175

with FlamePage() as page:
    def names():
        return [frame["name"] for frame in page.frames()]

    for path in "turned.svg", "stacks.svg", "hostile.svg", "trace.svg":
        page.check_same_as_file(f"the script draws {path} as the file has it", path)
    start = page.frames()

    page.hover(page.frame("new_sync_read"))
    shown = page.eval(page.control("tooltip") + ".checkVisibility()") and page.text("tooltip")
    page.check("hovering shows a tooltip", shown.split("\n")[:3],
               ["new_sync_read", "inlined", "total: at least 5.50 us (5,500 ns), 55.00%"])

    page.click(page.frame("ext2_read [ext2]"))
    widths = page.values("width")
    page.check("a click zooms", [widths["ext2_read [ext2]"], widths["copy_page.isra.0"]], [FULL, 704.6])
    page.check("its callers stay, and the rest goes", ["vfs_read" in widths, "sh" in widths], [True, False])
    page.check("a search gives the share of the zoom too", page.search("copy"),
               "Matched: 35.00% of all, 60.00% here")
    page.press("Escape")
    page.check("Escape clears the search first", [page.text("matched"), "sh" in names()], ["", False])
    page.click(page.control("reset"))
    page.check("the button resets the zoom", page.frames(), start)

    page.check("nested matches count once", page.search("^vfs_r|lock"), "Matched: 80.00%")
    changed = {now["name"] for now, was in zip(page.frames(), start) if now["painted"] != was["painted"]}
    page.check("and are highlighted", changed, {"vfs_read", "_raw_spin_lock"})
    page.check("a broken pattern is plain text", page.search("(("), "Matched: 0.00%")
    page.press("Escape")

    page.click(page.control("show-inlined"))
    page.check("inlined frames can be hidden", "new_sync_read" in names(), False)
    locks = [frame["tooltip"].split("\n") for frame in page.frames() if "lock" in frame["name"]]
    page.check("their callees merge", [(lines[2], lines[-1]) for lines in locks],
               [("total: 1.50 us (1,500 ns), 15.00%", "calls: 2")])
    page.click(page.frame("ext2_read [ext2]"))
    page.press("i")
    page.check("the zoom outlasts the toggle", [page.values("width")["ext2_read [ext2]"], "new_sync_read" in names()],
               [FULL, True])
    page.press("Escape")
    page.check("showing them again restores all", page.frames(), start)

    fills = page.values("fill")
    page.check("by origin, a module stands out",
               [fills["ext2_read [ext2]"] != fills["vfs_read"] == fills["vfs_write"], "[ext2]" in page.legend()],
               [True, True])
    page.choose("coloring", "function")
    pairs = {(frame["name"], frame["fill"]) for frame in page.frames() if "inlined" in frame["tooltip"]}
    page.check("by function, each has one colour of its own",
               [len(pairs), len(dict(pairs)), len({fill for _, fill in pairs})], [7, 7, 7])
    page.choose("coloring", "bottleneck")
    green = {name: int(fill[3:5], 16) for name, fill in page.values("fill").items()}
    page.check("by bottleneck, more self time is redder",
               green["copy_page.isra.0"] < green["vfs_read"] < green["new_sync_read"], True)
    page.check("the legend follows", ["16% or more" in page.legend(), "[ext2]" in page.legend()], [True, False])

    page.open("stacks.svg")
    page.check("a frame may be too thin to draw", "tiny" in names(), False)
    page.eval("new Promise(requestAnimationFrame)")
    page.check("a tall picture opens at its base, with the controls in sight", page.search("f80"), "Matched: 8.18%")
    page.click(page.frame("mid"))
    page.check("zooming brings it out", "tiny" in names(), True)

    page.open("hostile.svg")
    page.check("hostile names stay text", names()[1::2],
               ["</text><script>", "]]>'", 'a&b"', "bad\\xff\\x1b", "x;y z 7"])
    page.check("and can be searched for", page.search("bad\\xff\\x1b"), "Matched: 20.00%")
    page.check("they add no script", page.eval("document.querySelectorAll('script').length"), 2)
    page.done_testing()
EOF
