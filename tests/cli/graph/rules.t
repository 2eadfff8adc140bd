#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# How events become calls, on traces small enough to work out by hand.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# Lines of "CPU PID MICROSECONDS|- BODY" become a trace. Each dot before the body is one level.
trace() {
	awk '/^CPU/ { print; next } {
		body = $0; sub(/^[^ ]+ +[^ ]+ +[^ ]+ +/, "", body); match(body, /^\.*/)
		printf " %d) %s | %-14s|  %*s%s\n", $1, $2 ? "   task-" $2 "    " : "   <idle>-0   ",
			$3 == "-" ? "" : sprintf("  %.3f us", $3), 2 * RLENGTH, "", substr(body, RLENGTH + 1)
	}' >trace.txt
}
fold=(fold --no-inline --root=none trace.txt)

trace <<'END'
0 10 -  a() {
0 10 -  .schedule() {
0 11 1  other();
1 10 1  ..finish_task_switch();
1 10 50 .} /* schedule */
1 10 53 } /* a */
END
prints "a task keeps its stack on another CPU" "${fold[@]}" <<'END'
a 3000
a;schedule 49000
a;schedule;finish_task_switch 1000
other 1000
END
prints "--sleep=drop takes out the scheduler's self time" "${fold[@]}" --sleep=drop <<'END'
a 3000
a;schedule;finish_task_switch 1000
other 1000
END
prints "--sleep=only keeps nothing else" "${fold[@]}" --sleep=only <<<'a;schedule 49000'
prints "-C takes the calls entered on that CPU" "${fold[@]}" -C 1 <<<'finish_task_switch 1000'
prints "--tid takes one task" "${fold[@]}" --tid 11 <<<'other 1000'

trace <<'END'
0 0 - idle_a() {
1 0 - idle_b() {
0 0 1 .on_0();
1 0 1 .on_1();
END
prints "each CPU has its own idle task, and an open call no time" "${fold[@]}" <<'END'
idle_a;on_0 1000
idle_b;on_1 1000
END
has "open calls are counted" err '2 calls without an exit'

trace <<'END'
0 10 -  a() {
0 10 -  .b() {
0 10 2  ..c();
0 10 1  .d();
0 10 10 } /* a */
END
prints "the callees of a call without exit keep their time" "${fold[@]}" <<'END'
a 7000
a;b;c 2000
a;d 1000
END

trace <<'END'
0 10 -  a() {
1 11 -  b() {
0 10 1  .before();
1 11 1  .during();
CPU:0 [LOST 7 EVENTS]
0 10 1  .after();
1 11 1  .still();
1 11 5  } /* b */
0 10 9  } /* z */
END
prints "a loss drops the stacks that it may have changed, and no other" "${fold[@]}" -q <<'END'
a;before 1000
after 1000
b 3000
b;during 1000
b;still 1000
END
has "-q keeps the summary after a loss" err '^inlay: 6 calls, .* 7 events lost$'

trace <<'END'
0 10 -  a() {
0 10 1  .early();
1 10 1  .late();
1 10 9  } /* z */
END
prints "an exit of another name disowns what came after a migration" "${fold[@]}" <<'END'
a;early 1000
late 1000
END

trace <<'END'
0 10 -   a() {
0 10 20  ..irq_enter_rcu();
0 10 30  ..irq_exit_rcu();
0 10 51  .struck_at_entry();
0 10 -   .struck_before_exit() {
0 10 20  ..irq_enter_rcu();
0 10 1   .}
0 10 40  ..irq_enter_rcu();
0 10 2   .spared();
0 10 120 }
END
prints "durations place an interrupt that struck in a hook" "${fold[@]}" <<'END'
a 6000
a;irq_enter_rcu 60000
a;spared 2000
a;struck_at_entry 1000
a;struck_at_entry;irq_enter_rcu 20000
a;struck_at_entry;irq_exit_rcu 30000
a;struck_before_exit 1000
END
prints "--irqs=separate gives interrupts a root of their own" "${fold[@]}" --irqs=separate <<'END'
[irq];irq_enter_rcu 80000
[irq];irq_exit_rcu 30000
a 6000
a;spared 2000
a;struck_at_entry 1000
a;struck_before_exit 1000
END
prints "--irqs=drop takes them out of the report's durations" report --no-inline --irqs=drop trace.txt <<'END'
 0)    task-10     |               |  a() {
 0)    task-10     |   1.000 us    |    struck_at_entry();
 0)    task-10     |               |    struck_before_exit() {
 0)    task-10     |   1.000 us    |    }
 0)    task-10     |   2.000 us    |    spared();
 0)    task-10     |   10.000 us   |  }
END

trace <<'END'
0 10 -  a() {
0 10 5  ..rcu_note_context_switch();
0 10 5  ..finish_task_switch();
0 10 90 .preempted();
0 10 5  ..skipped_a_level();
0 10 9  .roomy();
0 10 110 }
END
prints "so they do a preemption, but no other call that is too deep" "${fold[@]}" <<'END'
a 6000
a;preempted 80000
a;preempted;finish_task_switch 5000
a;preempted;rcu_note_context_switch 5000
a;roomy 9000
a;skipped_a_level 5000
END

trace <<'END'
0 10 5  ..} /* c */
0 10 7  .} /* b */
0 10 6  .} /* d */
0 10 20 } /* a */
END
prints "in a trace of exits, callees come before their parent" "${fold[@]}" <<'END'
a 7000
a;b 2000
a;b;c 5000
a;d 6000
END

trace <<'END'
0 10 -  a() {
0 10 -  .b.isra.0() {
0 10 -  ..c [mod]() {
0 10 1  ...d();
0 10 3  ..}
0 10 7  .}
0 10 2  .e();
0 10 15 }
END
prints "-G takes a function's clones, and depth= counts from it" "${fold[@]}" -G b --graph-opts depth=2 <<'END'
b.isra.0 4000
b.isra.0;c 3000
END
prints "-g leaves the time with the caller" "${fold[@]}" -g 'b*' <<<$'a 13000\na;e 2000'
prints "thresh= does too" "${fold[@]}" --graph-opts thresh=3.5 <<<$'a 8000\na;b.isra.0 7000'
prints "-T takes a module" "${fold[@]}" -T :mod:mod <<<'c 3000'
prints "--hide and -N keep the callees" "${fold[@]}" --hide b -N c <<<$'a 12000\na;d 1000\na;e 2000'
prints "a call whose callees are all left out becomes one line" \
	report --no-inline --graph-opts depth=2 trace.txt <<'END'
 0)    task-10     |               |  a() {
 0)    task-10     |   7.000 us    |    b.isra.0();
 0)    task-10     |   2.000 us    |    e();
 0)    task-10     |   15.000 us   |  }
END
run "${fold[@]}" -G absent
has "filters that take nothing get a warning" err "filters take none of the trace's 5 calls"

printf ' 0)   %s us    |  } /* %s */\n' 5.000 a 6.000 b 7.000 c >exits.txt
run fold --overhead=subtract exits.txt
has "a trace of exits only says that nothing is subtracted" err 'nothing is subtracted.*exits only'

# More exits than decide what kind of trace it is, and an entry in the middle of a batch of events.
awk 'BEGIN { for (i = 0; i < 5000; i++) print i == 2500 ? "0 10 1 leaf();" : "0 10 1 } /* lone */" }' | trace
prints "exits alone are calls exactly up to the first entry" "${fold[@]}" --weight=calls <<<$'leaf 1\nlone 2500'
run report --no-inline trace.txt
has "in a report too" err '2501 calls,'
has "and the rest are counted" err '2499 exits without an entry'
tail -n 2500 trace.txt >late.txt
run fold -q late.txt
has "if they are most of the trace, with a warning" err 'warning: 2499 exits without an entry'

echo '   1.000000 |   0)   1.000 us    |  a();' >timed.txt
run fold -D 18446744073709551615 timed.txt
has "a long delay does not wrap round" err 'filters take none'

# One call that never closes, around more than the graph holds at once.
awk 'BEGIN { print "0 10 - endless() {"; for (i = 0; i < 70000; i++) print "0 10 1 .step();\n1 11 1 other();" }' | trace
prints "a call that never closes keeps its callees" "${fold[@]}" --weight=calls <<'END'
endless 1
endless;step 70000
other 70000
END
run report --no-inline trace.txt
same "and its lines their order" out trace.txt

awk 'BEGIN { print "0 10 - a() {"; for (i = 0; i < 200000; i++) print "0 10 - ./* note */" }' | trace
(ulimit -t 5 && run report --no-inline trace.txt)
same "a run of comments is not searched once for each" out trace.txt

awk 'BEGIN { for (i = 0; i < 1025; i++) print "f() {" }' >deep.txt
refuses "a stack may have 1,024 levels" 'deep.txt.*1025.*1,?024' fold --no-inline deep.txt

yes ' 0) $ 200000000000 us |  f();' | head -n 9000 >long.txt
refuses "durations whose sum would overflow are refused" 'long.txt: line 7885.*years' report long.txt

done_testing
