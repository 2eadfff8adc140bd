# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Compares every view of a trace with its folded stacks. Source it after lib.sh.

# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

PPROF_PROTO=${PPROF_PROTO:-/usr/share/gocode/src/github.com/google/pprof/proto/profile.proto}

refold() {
	python3 "$ROOT/tests/support/refold.py" "$@"
}

# quietly ARGUMENT...: inlay's output; its messages only if it fails.
quietly() {
	"$INLAY" "$@" 2>err || cat err >&2
}

# The total in the tooltip of the frame "all", which comes first.
flame_total() {
	sed -n 's/^total: .*(\([0-9,]*\) ns).*/\1/p' | sed -n '1s/,//gp'
}

have_protoc() {
	command -v protoc >/dev/null && [ -f "$PPROF_PROTO" ]
}

decode_pprof() {
	gzip -dcf | protoc --decode=perftools.profiles.Profile -I"${PPROF_PROTO%/*}" "$PPROF_PROTO"
}

# annotate FILE OPTION...: "FUNCTION COST" for each function, by callgrind_annotate.
annotate() {
	callgrind_annotate --threshold=100 --auto=no --show-percs=no "${@:2}" "$1" 2>annotate.err |
		refold callgrind
	cat annotate.err
}

callgrind_agrees() {
	local name=$1
	shift
	if ! command -v callgrind_annotate >/dev/null; then
		skip "$name: callgrind" "callgrind_annotate not found"
		return
	fi
	quietly export --format=callgrind -o callgrind.out "$@"
	annotate callgrind.out --show=ns | sed -E "s/'[0-9]+//" | merge_lines >got
	cut -d' ' -f1,2 sums | merge_lines >want
	same "$name: callgrind has each function's self time" got want
}

pprof_agrees() {
	local name=$1
	shift
	if ! have_protoc; then
		skip "$name: pprof" "protoc or profile.proto not found"
		return
	fi
	quietly export --format=pprof --root=none "$@" | decode_pprof | refold pprof time >got
	sed 's/_\[u\]//g' folded | merge_lines >want
	same "$name: pprof has each stack's time" got want
}

# totals_agree NAME ARGUMENT...: leaves the files "folded" and "sums", and $total.
totals_agree() {
	local name=$1
	shift
	quietly fold --root=none "$@" >folded
	refold functions <folded >sums
	total=$(folded_total <folded)

	quietly profile --json "$@" | refold profile >got
	same "$name: profile has each function's self and total time" got sums
	is "$name: flame has the total" "$(quietly flame "$@" | flame_total)" "$total"
	callgrind_agrees "$name" "$@"
	pprof_agrees "$name" "$@"
	quietly export --format=perfetto "$@" >timeline.json
	refold perfetto time <timeline.json >slices
	is "$name: perfetto's slices nest, and have the total" "$(folded_total <slices)" "$total"
}
