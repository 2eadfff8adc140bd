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
printf '%s\n' 'main;host 1' 'main;host;hot_[i] 60' 'main;host;hot_[i];leaf 9' 'main;other 30' |
	"$INLAY" flame -q -o hot.svg --color-by=bottleneck -
printf '%s\n' 'main;twin;a 1' 'main;twin_[k];b 1' | "$INLAY" flame -q -o twins.svg -
annotated_trace | "$INLAY" flame -q -o fixed.svg --width 900 -
echo '<!DOCTYPE html><object data="trace.svg"></object>' >embedded.html

PYTHONPATH=$ROOT/tests/support python3 - <<'EOF'
from flame_page import run_in_browsers

FULL = 1175

def test_mouse(page):
    names = page.names
    for path in "turned.svg", "hot.svg", "stacks.svg", "hostile.svg", "trace.svg":
        page.check_same_as_file(f"the script draws {path} as the file has it", path)
    start = page.frames()

    page.hover(page.frame("new_sync_read"))
    page.check("hovering shows a tooltip", page.tooltip()[:3],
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
    page.check("a broken pattern is plain text", page.search("(("), "No match")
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
    page.check("a tall picture opens at its base, with the controls in sight", page.search("f80"), "Matched: 8.18%")
    page.check("a small match is not rounded to nothing", page.search("tiny"), "Matched: 0.0018%")
    page.click(page.frame("mid"))
    page.check("zooming brings it out", "tiny" in names(), True)

    page.open("hostile.svg")
    page.check("hostile names stay text", names()[1::2],
               ["</text><script>", "]]>'", 'a&b"', "bad\\xff\\x1b", "x;y z 7"])
    page.check("and can be searched for", page.search("bad\\xff\\x1b"), "Matched: 20.00%")
    page.check("they add no script", page.eval("document.querySelectorAll('script').length"), 2)

def test_hidden_colors(page):
    page.open("hot.svg")
    before = page.values("fill")
    page.press("i")
    after = page.values("fill")
    page.check("a host takes over the colour of its hidden inlined frames",
               [before["host"] != before["hot"] == after["host"], after["leaf"]], [True, before["leaf"]])
    page.check("and their weight", page.values("tooltip")["host"].split("\n")[3:],
               ["self: 61 samples, 61.00%", "self in all stacks: 61 samples, 61.00%"])
    page.check("a search says that they are hidden", page.search("hot"), "Only hidden inlined frames match")
    page.press("Escape", "i")
    page.check("it gives them back", page.values("fill"), before)

def test_address(page):
    def view():
        controls = page.eval("[search.value, inlined.checked, document.getElementById('coloring').value]")
        return controls, page.frames(), page.text("matched"), page.legend()

    page.open("trace.svg")
    views = [view()]
    for step in (lambda: page.click(page.frame("vfs_read")), lambda: page.press("i"),
                 lambda: page.choose("coloring", "bottleneck"), lambda: page.search("lock|a&b")):
        step()
        views.append(view())
    link = page.eval("location.hash")
    page.check("the view is in the address", link,
               "#zoom=cat;ksys_read;vfs_read&search=lock%7Ca%26b&inlined=hide&coloring=bottleneck")
    page.check("Back undoes each step, and a search as one",
               [page.go(-1) or view() for _ in views[1:]], views[-2::-1])
    page.go(4)
    page.check("Forward does them again", view(), views[-1])
    page.reload()
    page.check("a reload keeps the view", view(), views[-1])
    page.open("trace.svg", link)
    page.check("a link shares it", view(), views[-1])

    page.open("trace.svg", "#zoom=cat;%3Cb%3Egone;f&search=%E0%A&coloring=none&inlined")
    page.check("a stale or damaged link leads as far as it can, and says so",
               ["sh" in page.names(), page.text("notice"), view()[0]],
               [False, "The link's frame <b>gone is not in this picture.", ["%E0%A", True, "origin"]])
    for path, name in ("hostile.svg", "x;y z 7"), ("hostile.svg", 'a&b"'), ("twins.svg", "twin [kernel]"):
        page.open(path)
        page.click(page.frame(name))
        zoomed = page.names()
        page.open(path, page.eval("location.hash"))
        page.check(f"a link leads to {name}", [page.names(), page.values("width")[name]], [zoomed, FULL])

def test_widths(page):
    outside = """[...document.querySelectorAll(".frame, #sheet *")].filter((element) =>
        element.getBoundingClientRect().right > innerWidth || element.scrollWidth > innerWidth).length"""
    page.resize(700, 600)
    page.open("trace.svg")
    page.click(page.frame("vfs_read"))
    page.check("a zoomed frame fits a narrow window", [page.values("width")["vfs_read"], page.eval(outside)], [659, 0])
    page.resize(360, 600)
    page.check("frames and header follow the window", [page.values("width")["vfs_read"], page.eval(outside)], [319, 0])
    page.check("the header ends above the frames",
               page.eval("sheet.getBoundingClientRect().bottom < canvas.getBoundingClientRect().top"), True)
    page.open("stacks.svg")
    page.check("the controls stay in sight", page.search("f80"), "Matched: 8.18%")
    page.open("fixed.svg")
    page.check("--width stays as it was given", page.values("width")["all"], 875)
    page.resize(1216, 800)
    page.open("embedded.html")
    page.wait("document.querySelector('object').offsetWidth > 300")
    page.settle()
    page.check("an embedded picture keeps its size", page.eval("document.querySelector('object').offsetWidth"), 1200)

def test_keys(page):
    def visit(*keys):
        return [page.press(key) or (page.tooltip() or [None])[0] for key in keys]

    page.open("trace.svg")
    page.check("Tab reaches the frames, and arrows move among them",
               visit("Tab", "ArrowUp", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowLeft", "ArrowUp", "ArrowUp", "ArrowDown"),
               ["all", "cat", "sh", "sh", "vfs_write", "ksys_read", "vfs_read", "new_sync_read", "vfs_read"])
    page.check("a screen reader gets the tooltip",
               page.eval("document.activeElement.getAttribute('aria-label')").split("\n"), page.tooltip())
    page.check("Enter zooms, and keeps the focus", visit("Enter", "ArrowUp", "ArrowLeft") + ["sh" in page.names()],
               ["vfs_read", "new_sync_read", "_raw_spin_lock", False])
    page.press("Tab")
    page.check("one more Tab reaches the controls", page.eval("document.activeElement.id"), "reset")
    page.press("Escape", "/", *"vfs")
    page.check("Enter and n go to the matches", visit("Enter", "n", "n", "N"),
               ["vfs_read", "vfs_write", "vfs_read", "vfs_write"])
    page.open("turned.svg")
    page.check("in an inverted picture, down leads on", visit("Tab", "ArrowDown", "ArrowUp"),
               ["all", "copy_page.isra.0", "all"])
    page.open("stacks.svg")
    page.press("/", *"f80", "Enter")
    page.settle()
    page.check("the page scrolls to the focus", page.eval("""[document.activeElement].map((frame) => {
        const { x, y } = frame.getBoundingClientRect();
        return frame.contains(document.elementFromPoint(x + 5, y + 5)) && frame.textContent;
    })"""), ["f80"])

run_in_browsers(test_mouse, test_hidden_colors, test_address, test_widths, test_keys)
EOF
