#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# speedscope opens the folded and the Perfetto output, and finds inlay's times in them.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

have python3 || skip_all "python3 is not installed"
have "${CHROMIUM:-chromium}" || skip_all "chromium is not installed"
[ -f "${SPEEDSCOPE:-}/index.html" ] || skip_all "SPEEDSCOPE names no release of speedscope"
set -e

annotated_trace >trace
"$INLAY" fold -q -o stacks.folded trace
"$INLAY" export -q --format=perfetto -k "$BUILD/fixture/vmlinux" -o timeline.json "$BUILD/fixture/trace.txt"

PYTHONPATH=$ROOT/tests/support python3 -X utf8 - <<'EOF'
import base64, json, os, pathlib
from collections import Counter

import browser
from flame_page import Tap

def table(page, path):
    """The rows of speedscope's table of functions, each as its total, its self weight and its name."""
    script = pathlib.Path(path + ".js").resolve()
    script.write_text(f"speedscope.loadFileFromBase64({path!r}, {base64.b64encode(open(path, 'rb').read()).decode()!r})")
    page.open(os.environ["SPEEDSCOPE"] + "/index.html", f"#localProfilePath={script}&view=sandwich")
    return page.wait("""((rows) => rows.length && rows)([...document.querySelectorAll("tr")]
        .map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent)).filter((row) => row.length))""")

tap = Tap()
with browser.Chromium() as page:
    page.resize(1216, 3000)
    totals, selfs = Counter(), Counter()
    for line in open("stacks.folded"):
        stack, count = line.rsplit(" ", 1)
        selfs[stack.split(";")[-1]] += int(count)
        totals.update(dict.fromkeys(stack.split(";"), int(count)))
    tap.check("each function of the folded text has its total and its self time",
              {name: [int(cell.split()[0].replace(",", "")) for cell in cells] for *cells, name in table(page, "stacks.folded")},
              {name: [totals[name], selfs[name]] for name in totals})

    timeline = json.load(open("timeline.json"))
    slices = [event for event in timeline["traceEvents"] if event["ph"] == "X" and event["pid"] == 42]
    rows = table(page, "timeline.json")
    tap.check("the timeline has its task and its frames",
              ["demo (pid 42)" in page.eval("document.body.innerText"), {name.split(" {")[0] for _, _, name in rows}],
              [True, {event["name"] for event in slices}])
    tap.check("no script error, dialog or request", page.errors, [])
tap.done_testing()
EOF
