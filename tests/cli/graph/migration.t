#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Tasks that change CPU in text without the task column.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/promises.sh
. "$ROOT/tests/support/promises.sh"

# Lines of "[TIME@]CPU MICROSECONDS|- BODY" become a trace, and "CPU PID => PID" a banner.
# Each dot before the body is one level.
trace() {
	awk '$3 == "=>" {
		rule = " ------------------------------------------"
		printf "%s\n %d)    task-%-6d =>    task-%-6d\n%s\n\n", rule, $1, $2, $4, rule
		next
	} {
		body = $0; sub(/^[^ ]+ +[^ ]+ +/, "", body); match(body, /^\.*/)
		if (split($1, first, "@") == 2)
			printf "%12.6f |  ", 1 + first[1] / 1e6
		printf " %d) %-14s|  %*s%s\n", first[2] == "" ? $1 : first[2],
			$2 == "-" ? "" : sprintf("  %.3f us", $2), 2 * RLENGTH, "", substr(body, RLENGTH + 1)
	}' >trace.txt
}
fold=(fold --no-inline --root=none trace.txt)

trace <<'END'
2 -  a() {
2 -  .b() {
3 40 .} /* b */
3 45 } /* a */
END
prints "a call may close on another CPU" "${fold[@]}" <<<$'a 5000\na;b 40000'
run report --no-inline trace.txt
same "and the report keeps its lines" out trace.txt

trace <<'END'
0 -  read() {
0 -  .schedule() {
1 1  ..finish_task_switch();
1 10 .} /* schedule */
1 12 } /* read */
1 -  write() {
1 -  .schedule() {
0 1  ..finish_task_switch();
0 90 .}
0 3  .update();
0 95 } /* write */
END
prints "a task that comes back does not find the stack that it left with" "${fold[@]}" <<'END'
read 2000
read;schedule 9000
read;schedule;finish_task_switch 1000
write 2000
write;schedule 89000
write;schedule;finish_task_switch 1000
write;update 3000
END

trace <<'END'
0 -  read() {
0 -  .schedule() {
1 -  write() {
1 -  .schedule() {
2 10 .} /* schedule */
2 3  .update();
2 15 } /* read */
END
prints "a later exit's name tells two stacks apart" "${fold[@]}" <<'END'
read 2000
read;schedule 10000
read;update 3000
END
sed -i 's/write/read/' trace.txt
prints "two that are alike are not guessed between" "${fold[@]}" <<<'update 3000'
has "the calls are counted" err 'warning: 3 ambiguous calls .* in 1 place'
has "and the remedy is named" err 'funcgraph-proc'

trace <<'END'
0@0   -   read() {
1@0   1   .first();
3@0   -   .schedule() {
50@1  -   read() {
53@1  -   .schedule() {
153@2 100 .} /* schedule */
155@2 105 } /* read */
END
prints "times tell them apart" "${fold[@]}" <<<$'read 5000\nread;first 1000\nread;schedule 100000'

trace <<'END'
0@0   -    read() {
3@0   -    .schedule() {
153@2 9000 .} /* schedule */
155@2 9005 } /* read */
END
run "${fold[@]}" --weight=calls
has "an exit of a call from before the trace closes no other" err '2 exits without an entry'

trace <<'END'
0@0    -    read() {
900@0  -    .schedule() {
1000@2 990  .} /* schedule */
1002@2 1002 } /* read */
END
prints "an entry may be written long after its call began" "${fold[@]}" <<<$'read 12000\nread;schedule 990000'

trace <<'END'
900@0  -    read() {
902@0  -    .schedule() {
1000@2 98   .} /* schedule */
1002@2 1002 } /* read */
END
prints "also that of a top-level call" "${fold[@]}" <<<$'read 904000\nread;schedule 98000'

trace <<'END'
0 -  read() {
0 50 .first();
2 9  } /* read */
END
prints "nor does one that is shorter than the callees" "${fold[@]}" <<<'read;first 50000'

trace <<'END'
0 - a() {
1 1 .other();
0 1 .own();
1 1 .other();
0 5 }
END
prints "a task that goes on running keeps its stack" "${fold[@]}" <<<$'a 4000\na;own 1000\nother 2000'

trace <<'END'
0 -  a() {
0 -  .schedule() {
0 10 => 11
0 1  other();
1 1  ..finish_task_switch();
1 10 .} /* schedule */
1 -  .schedule() {
0 11 => 10
0 1  ..finish_task_switch();
0 20 .} /* schedule */
0 33 } /* a */
END
prints "a named task is followed to a CPU without banners, and back" "${fold[@]}" --tid 10 <<'END'
a 3000
a;schedule 28000
a;schedule;finish_task_switch 2000
END

trace <<'END'
0 -  read() {
0 -  .schedule() {
0 -  write() {
0 2  }
1 10 .} /* schedule */
1 15 } /* read */
END
prints "without banners, a sleeping stack outlives another task's turn" "${fold[@]}" <<'END'
read 5000
read;schedule 10000
write 2000
END

awk 'BEGIN { for (i = 0; i < 30000; i++) print "0 - read() {\n0 - .schedule() {\n0", i + 1, "=>", i + 2
	     for (i = 0; i < 30000; i++) print "1 1 ..finish_task_switch();\n1 2 .} /* schedule */\n1 3 } /* read */" }' |
	trace
(ulimit -t 20 && run "${fold[@]}")
has "many sleeping tasks are not searched once for each" err ' in 30000 places'

# Each leaf is there once, so a stack that is the end of no true one has a false parent.
no_false_parent() {
	awk 'NR == FNR { stack = $1; do known[stack]; while (sub(/^[^;]*;/, "", stack)); next }
	     !($1 in known) { print "# false stack: " $1; wrong = 1 }
	     END { exit wrong }' truth out && [ -s out ]
}

# The calls that are not in their true stack are no more than those called ambiguous.
is_all_counted() {
	local counted
	counted=$(grep -oE '[0-9]+ ambiguous' err) || { cmp truth out; return; }
	awk -v counted="${counted% *}" 'NR == FNR { calls[$1] = $2; next }
		$2 > calls[$1] { moved += $2 - calls[$1] } END { exit moved > counted }' \
		<("$INLAY" fold -q --no-inline --root=none --weight=calls named.txt) \
		<("$INLAY" fold -q --no-inline --root=none --weight=calls unnamed.txt 2>/dev/null)
}

for seed in ${SEEDS:-1 2 3 4 5 6 7 8}; do
	for options in '' time no-switch 'time no-banners'; do
		name="seed $seed${options:+, $options}"
		# shellcheck disable=SC2086
		"$ROOT/tests/support/migrations.py" "$seed" $options
		"$INLAY" fold -q --no-inline --root=none named.txt >truth
		run fold --no-inline --root=none unnamed.txt
		ok "$name: no parent is false" no_false_parent
		ok "$name: what differs is counted" is_all_counted
		run fold --no-inline --root=none - < <(cat unnamed.txt)
		ok "$name: nor is one false in a stream" no_false_parent
		run report --no-inline unnamed.txt
		same "$name: the report keeps every line" out unnamed.txt
	done
done
ok "the size of the reads makes no difference" ignores_read_sizes unnamed.txt --no-inline

done_testing
