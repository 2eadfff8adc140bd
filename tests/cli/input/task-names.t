#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A task's name stays text in the profile, the slowest calls and the exports.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/totals.sh
. "$ROOT/tests/support/totals.sh"

pid=10
for name in '</text><script>' 'a&b"' $'\xff\xfeno' $'a\ab' 'back\slash' 'é'; do
	printf ' 0)  %s-%d  |   1.000 us    |  work();\n' "$name" $((pid++))
done >trace
printf '%s\n' '</text><script>' 'a&b"' '\xff\xfeno' 'a\x07b' 'back\slash' 'é' | sort >want

# shows NAME: standard input has each name, spelled as wanted.
shows() {
	sort >got
	same "$1" got want
}

# json EXPRESSION: prints each item of a Python expression of the document d.
json() {
	PYTHONUTF8=1 python3 -c "import json; d = json.load(open('out')); print(*($1), sep='\n')"
}

run profile --by task trace
shows "the profile's table" < <(sed -En 's/^ .*[0-9]\.000  (.*)-[0-9]+$/\1/p' out)
run profile --by task --json trace
shows "the profile's JSON" < <(json 'row["comm"] for row in d["functions"]')
lacks "which cannot end a script element" out '</'

run latency -T work --slowest 10 trace
shows "the titles of the slowest calls" < <(sed -En 's/^# slowest.* task (.*)-[0-9]+$/\1/p' out)
shows "their graphs" < <(sed -En 's/^ 0\)  (.*)-[0-9]+  \|.*/\1/p' out)

run export --format=perfetto trace
shows "perfetto" < <(json 'e["args"]["name"] for e in d["traceEvents"] if e["name"] == "thread_name"')

if command -v callgrind_annotate >/dev/null; then
	run export --format=callgrind trace
	shows "callgrind" < <(annotate out --show=ns --inclusive=yes | sed -n 's/^\[\(.*\)\] 1000$/\1/p')
else
	skip "callgrind" "callgrind_annotate not found"
fi

if have_protoc; then
	run export --format=pprof trace
	shows "pprof" < <(decode_pprof <out | PYTHONUTF8=1 refold pprof calls | sed 's/;work 1$//')
else
	skip "pprof" "protoc or profile.proto not found"
fi

done_testing
