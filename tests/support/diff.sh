# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# For the tests of inlay diff; follows lib.sh.

command -v python3 >/dev/null || skip_all "python3 is not installed"

# runs DIRECTORY [KEY=VALUE...]: see diff_runs.py. A run has 100 us of work, 10 us of it in lookup().
runs() {
	python3 -S "$ROOT/tests/support/diff_runs.py" "$@"
}

# field EXPRESSION [FILE]: of the JSON in "out", whose keys are its variables.
field() {
	python3 -S -c 'import json, sys; print(eval(f"({sys.argv[1]},)", json.load(open(sys.argv[2])))
		.__repr__()[1:-1].rstrip(",").replace("'\''", ""))' "$1" "${2:-out}"
}

# ends NAME STATUS REGEX ARGUMENT...: inlay diff exits so, and its messages match.
ends() {
	run diff "${@:4}"
	if [ "$status" = "$2" ]; then has "$1" err "$3"; else fail "$1" "status $status" "$(cat err)"; fi
}

# negates NAME FILE FILE: two JSON results have the opposite changes, and each adds up.
negates() {
	local sums='sum(f["self_delta_ns"] for f in functions) + rest_delta_ns == total_delta_ns == new["total_ns"] - base["total_ns"]'
	local changes='sorted((f["name"], SIGN f["self_delta_ns"], SIGN f["total_delta_ns"], f["noise_ns"]) for f in functions), SIGN total_delta_ns, total_noise_ns'
	is "$1" "$(field "${changes//SIGN/+}, $sums" "$2")" "$(field "${changes//SIGN/-}" "$3"), True"
}

# agrees NAME ARGUMENT...: the picture, left in d.svg, has the figures and the verdict of the JSON.
agrees() {
	run diff --json --all --svg d.svg --color-by total "${@:2}"
	is "$1" "$(python3 -B -X utf8 "$ROOT/tests/support/diff_picture.py" d.svg out 2>&1)" ""
}
