# SPDX-License-Identifier: GPL-2.0-only
"""A flame graph as its user sees it: in a browser, or as the file that others render."""

import json
import shutil
import sys
import xml.etree.ElementTree as ElementTree

import browser

SVG = "{http://www.w3.org/2000/svg}"


def frames_in_file(path):
    """The frames that are drawn without a script. Fails unless the file is well-formed."""
    frames = []
    for group in ElementTree.parse(path).iterfind(f".//{SVG}g[@id='frames']/{SVG}g"):
        rect, *pattern = group.findall(SVG + "rect")
        tooltip = group.findtext(SVG + "title")
        frames.append(
            {
                "name": tooltip.split("\n")[0],
                "tooltip": tooltip,
                "label": group.findtext(SVG + "text", ""),
                "fill": rect.get("fill"),
                "pattern": pattern[0].get("fill") if pattern else "",
                **{key: float(rect.get(key)) for key in ("x", "y", "width")},
            }
        )
    return frames


class Tap:
    nr_run = nr_failed = 0

    def check(self, name, got, want):
        self.nr_run += 1
        print("ok" if got == want else "not ok", self.nr_run, "-", name)
        if got != want:
            self.nr_failed += 1
            print(f"# {name}\n#  got: {got!r:.2000}\n# want: {want!r:.2000}", file=sys.stderr)

    def skip(self, name, reason):
        self.nr_run += 1
        print("ok", self.nr_run, "-", name, "# SKIP", reason)

    def done_testing(self):
        print(f"1..{self.nr_run}")
        sys.exit(self.nr_failed > 0)


def run_in_browsers(*tests):
    """Calls each test with a FlamePage of each browser, prints the TAP, and exits."""
    tap = Tap()
    for driver in browser.Chromium, browser.Firefox:
        if not shutil.which(driver.PROGRAM):
            tap.skip(driver.NAME, f"{driver.PROGRAM} is not installed")
            continue
        with type("Page", (FlamePage, driver), {"tap": tap})() as page:
            for test in tests:
                test(page)
            page.check("no script error, dialog or request", page.errors, [])
    tap.done_testing()


class FlamePage(browser.Browser):
    def check(self, name, got, want):
        self.tap.check(f"{self.NAME}: {name}", got, want)

    def stacks(self):
        """The depth and the tooltip of every frame, also of those too thin to draw; depth first."""
        return self.eval(
            """(function list(frame, depth) {
                const above = frame.children.flatMap((child) => list(child, depth + 1));
                return [[depth, describe(frame)], ...above];
            })(shown[0], 0)"""
        )

    def names(self):
        return [frame["name"] for frame in self.frames()]

    def tooltip(self):
        """The lines of the one in sight."""
        return self.eval(self.control("tooltip") + ".checkVisibility()") and self.text("tooltip").split("\n")

    def frames(self):
        return self.eval(
            """[...document.querySelectorAll(".frame")].map((group) => {
                const [rect, pattern] = group.querySelectorAll("rect");
                group.dispatchEvent(new MouseEvent("mousemove", { bubbles: true }));
                const tooltip = document.getElementById("tooltip").textContent;
                const number = (key) => Number(rect.getAttribute(key));
                return {
                    name: tooltip.split("\\n")[0], tooltip,
                    label: group.querySelector("text")?.textContent ?? "",
                    fill: rect.getAttribute("fill"), pattern: pattern?.getAttribute("fill") ?? "",
                    x: number("x"), y: number("y"), width: number("width"),
                    painted: getComputedStyle(rect).fill,
                };
            })"""
        )

    def values(self, key):
        """One value for each name: that of its last frame."""
        return {frame["name"]: frame[key] for frame in self.frames()}

    def frame(self, name):
        """An expression for the first frame of this name."""
        place = self.names().index(name)
        return f'document.querySelectorAll(".frame")[{place}]'

    @staticmethod
    def control(name):
        return f"document.getElementById({json.dumps(name)})"

    def text(self, name):
        return self.eval(self.control(name) + ".textContent")

    def choose(self, menu, option):
        self.eval(f"{self.control(menu)}.value = {json.dumps(option)}")
        self.eval(f"{self.control(menu)}.dispatchEvent(new Event('change'))")

    def search(self, text):
        self.click(self.control("search"))
        self.eval(self.control("search") + ".select()")
        self.press(*text)
        return self.text("matched")

    def legend(self):
        return self.eval(
            """[...document.querySelectorAll("#legends .current .key, #kinds .key")]
                .map((key) => key.lastChild.textContent)"""
        )

    def check_same_as_file(self, name, path):
        def comparable(frames):
            top = min(frame["y"] for frame in frames)
            keys = "tooltip", "label", "fill", "pattern", "x", "width"
            return [[frame["y"] - top] + [frame[key] for key in keys] for frame in frames]

        self.open(path)
        self.check(name, comparable(self.frames()), comparable(frames_in_file(path)))
