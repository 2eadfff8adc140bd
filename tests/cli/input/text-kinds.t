#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each kind of text that kernels and tools print gives the stacks that it shows.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# gives NAME STACKS <TEXT: every line is understood, and the calls fold to STACKS.
gives() {
	cat >trace
	run fold --no-inline --strict --weight=calls trace
	is "$1" "$(tr '\n' , <out)status $status" "$2,status 0"
}

gives "a 32-bit kernel with arrows around an interrupt" \
	"sh;do_IRQ 1,sh;do_IRQ;0xc0123456 1,sh;sys_read 1" <<'END'
# tracer: function_graph
#
 0)     sh-12      |   1.000 us    |  sys_read();
 0)     sh-12      |   ==========> |
 0)     sh-12      |               |  do_IRQ() {
 0)     sh-12      |   1.000 us    |    0xc0123456();
 0)     sh-12      |   3.000 us    |  }
 (Overruns: 0)
 0)     sh-12      |   <========== |
END

run report --no-inline trace
same "... which report prints as they were" out trace

gives "a task that sleeps on one of hundreds of CPUs and wakes on another" \
	"<idle>;idle 1,sh;a 1,sh;a;b 1,sh;a;c 1" <<'END'
 511)               |  a() {
 511)   1.000 us    |    b [mod]();
 ------------------------------------------
 511)     sh-12      =>    <idle>-0
 ------------------------------------------

 511)   1.000 us    |  idle();
 ------------------------------------------
   7)    <idle>-0    =>     sh-12
 ------------------------------------------

   7)   1.000 us    |    c(); /* = -22 */
   7)   9.000 us    |  } /* a = 0x0 */
END

gives "perf-tools without durations" "cat;a 1,cat;a;b 1" <<'END'
# ./funcgraph -DP a
Tracing "a"... Ctrl-C to end.
 1)    cat-7     | a() {
 1)    cat-7     |   b();
 1)    cat-7     | }
^C
Ending tracing...
END
run fold --no-inline trace
has "... falls back to counting calls, and says so" err "no durations"

for null in '(null)' 0x0 0 0000000000000000; do
	gives "the wakeup tracer's $null is no call" "<idle>;a 1" <<END
# tracer: wakeup
        2 us |   1)    <idle>-0    |  dNs. |   0.000 us    |            $null();
        5 us |   1)    <idle>-0    |  dNs. |   0.500 us    |  a();
END
done

cat >full <<'END'
             app-77    [000] .....   812.100001: funcgraph_entry:                   |  a() /* <-top */ {
             app-77    [000] .....   812.100002: funcgraph_entry:        0.500 us   |    b(); /* <-a */ (ret=0x0)
             app-77    [000] .....   812.100003: funcgraph_entry:        0.500 us   |    c(x=1); (ret=0xffffffffffffffea)
             app-77    [000] .....   812.100004: funcgraph_exit:         3.000 us   |  } (ret=0xffffffffffffffea)
END
gives "trace-cmd's callers and return values" "app;a 1,app;a;b 1,app;a;c 1" <full
run report --no-inline --error=EINVAL full
has "... whose errors are found" out 'c\(x=1\);.*EINVAL'
for column in '\[000' '\.\.\.\.\.' 812 funcgraph; do
	sed -E "s/^.*($column)/\1/" full >shorter
	run fold --no-inline --strict --root=none shorter
	is "trace-cmd's text from ${column//\\/} on" "$(xargs <out)" "a 2000 a;b 500 a;c 500"
done
sed 's/|  .*/|  a [[new form]]/' full >future
refuses "no call, and lines that were not understood" "form that is not understood" fold future
sed '/entry/s/|  .*/|  a [[new form]]/' full >future
refuses "... also if the exits were" "no call found, and 3 lines not understood" fold future

gives "trace-cmd's latency format behind line numbers" "hello;a 1" < <(
	echo '   hello-77      3....   812.100002: funcgraph_entry:        0.500 us   |  a();' | cat -n
)

for name in '# x' '#' '...' 'PK' '/* x'; do
	printf ' 0) %-14s |   1.000 us    |  a();\n' "$name-100" cat-101 >trace
	"$INLAY" fold -q --no-inline trace >stacks
	run flame stacks -o stacks.svg
	"$INLAY" flame -q --no-inline trace -o direct.svg
	has "fold keeps a task named '$name'" stacks "^${name//\*/.};a 1000"
	has "... and so does flame" stacks.svg '2,?000|2(\.0+)? (us|µs)'
done

gives "a dump in the kernel's log" "sh;a 1,sh;a;b 1" <<'END'
[   12.000001] Dumping ftrace buffer:
[   12.000002] ---------------------------------
[   12.000003] CPU:0 [LOST 5 EVENTS]
[   12.000004]  0)     sh-12      |               |  a() {
[   12.000005]  0)     sh-12      |   1.000 us    |    b();
[   12.000006] ---------------------------------
END

gives "a latency tracer that draws a graph, with a stack trace" "sh;a 1,sh;a;b 1" <<'END'
# tracer: irqsoff
        0 us |   0)     sh-12      |  d..1 |               |  a() {
        1 us |   0)     sh-12      |  d..1 |   1.000 us    |    b();
              sh-12      [000] d..1.     5.000000: <stack trace>
 => b
 => a
END

gives "trace-cmd with other events between" "<idle>;do_IRQ 1,dd;a 1,dd;a;b 1" <<'END'
CPU 2 is empty
cpus=3
              dd-113   [001]     5.000001: funcgraph_entry:                   |  a() {
          <idle>-0     [000]     5.000002: funcgraph_entry:                  |  do_IRQ() {
          <idle>-0     [000]     5.000003: irq_handler_entry:    irq=48 name=eth0
          <idle>-0     [000]     5.000004: funcgraph_exit:                + 36.358 us |  }
              dd-113   [001]     5.000005: funcgraph_entry:        6.541 us   |    b();
END

run report --no-inline trace
same "... which report prints as they were" out trace

gives "exits only" "sh;a 1,sh;a;b 1,sh;a;b;c 1,sh;a;d 1" <<'END'
 0)     sh-12      |   6.000 us    |      } /* c */
 0)     sh-12      |   7.000 us    |    } /* b */
 0)     sh-12      |   8.000 us    |    } /* d */
 0)     sh-12      | + 20.000 us   |  } /* a */
END
tr -s ' ' <trace >collapsed
run fold --no-inline -q collapsed
has "... cannot do without their indentation" err "nothing tells how calls nest"

gives "a missing exit, which is no lost indentation" "sh;a 1,sh;b 1" <<'END'
 0)     sh-12      |               |  a() {
 0)     sh-12      |   1.000 us    |  b();
END

gives "a reader's notes after the lines" "sh;a 1,sh;a;b 1" <<'END'
 0)     sh-12      |               |  a() {   <--- starts here
 0)     sh-12      |   1.000 us    |    b(); /* why so slow? */
END

for indentation in '  ' ''; do
	printf 'a() {\n%sb() {\n%s%sc();\n%s}\n%sd();\n}\n' "$indentation"{,,,,} >trace
	prints "no columns, and an indentation of ${#indentation}" \
		fold --no-inline --weight=calls --root=none trace <<'END'
a 1
a;b 1
a;b;c 1
a;d 1
END
done

printf ' 0)  a-1 => b-2\n  1.000 us    |  f();\n 1)  c-3 => d-4\n  1.000 us    |  g();\n' >trace
run fold --no-inline trace
has "several CPUs without a column for them are a warning" err "no column tells their lines apart"

done_testing
