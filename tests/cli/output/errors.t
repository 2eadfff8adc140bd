#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# report --error with --brief and --json, on the failures of tests/fixture/errors.c.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

[[ $(gcc -dumpmachine 2>/dev/null) = x86_64-* ]] || skip_all "needs gcc for x86-64"
built_with capstone || skip_all "built without capstone"
cp "$ROOT/tests/fixture/errors.c" .
PROGRAM=$PWD/errors.c "$ROOT/tests/fixture/build.sh" . gcc || exit
brief=(report -q --error --brief -k vmlinux)

prints "each kind of failure" "${brief[@]}" trace-retval.txt <<'END'
ENOMEM, 2 times, in demo-42
  do_map  errors.c:47
The line:
  errors.c:47 in do_map, after allocate() returned NULL
      47	if (!allocate())
      48		return -ENOMEM;
  Where allocate() got its NULL:
    allocate  errors.c:19
  The line:
    errors.c:19 in allocate
        19	if (!free_objects)
        20		return 0;

EINVAL in demo-42
  do_map                 errors.c:43
  check_length (inline)  errors.c:27
The line:
  errors.c:27 in check_length
      27	if (length > 4096)
      28		return -EINVAL;

EINVAL in demo-42
  do_open  errors.c:56
One of 2 lines, the likeliest first:
  errors.c:56 in do_open
      56	if (state == 7)
      57		return -EINVAL;
  errors.c:59 in do_open
      59	if (flags == 0)
      60		return -EINVAL;

EINVAL in demo-42
  do_merged  errors.c:71
One of 2 lines, the likeliest first:
  errors.c:71 in do_merged
      71	if (mode & 0x40)
      72		return -EINVAL;
  errors.c:69 in do_merged
      69	if (mode & 0x10)
      70		return -EINVAL;

EPERM in demo-42
  do_chroot  errors.c:79
The line:
  errors.c:79 in do_chroot
      79	return capable() ? 0 : -EPERM;

EBUSY in demo-42
  do_remove                  errors.c:84
  untraced_check (untraced)  errors.c:35
The line:
  errors.c:35 in untraced_check
      35	if (state == 0)
      36		return -EBUSY;

EBUSY in demo-42
  do_wait  errors.c:92
Perhaps this line, but the error cannot be followed back to where it is made:
  errors.c:92 in do_wait, which reads or computes the error
      92	return stored_error;
END

# field EXPRESSION: a Python expression of the list "errors" in the last output.
field() {
	python3 -c "import json; errors = json.load(open('out'))['errors']; print($1)"
}

run report --error --json -k vmlinux trace-retval.txt
is "JSON has every failure, in order" "$(field '*(e["errno"] for e in errors)')" \
	'ENOMEM ENOMEM EINVAL EINVAL EINVAL EPERM EBUSY EBUSY'
is "with its task, stack and origin" "$(field '*(errors[2][key] for key in ("comm", "pid", "stack", "origin"))')" \
	"demo 42 ['do_map', 'check_length_[i]'] check_length"
is "and its candidates" "$(field '[(c["function"], c["file"], c["line"]) for c in errors[3]["candidates"]]')" \
	"[('do_open', 'errors.c', 56), ('do_open', 'errors.c', 59)]"
is "a line that is not certain is no single candidate" \
	"$(field 'errors[7]["candidates"], errors[7]["lead"]["line"]')" '[] 92'
has "the outcomes are counted" err '8 failed calls: 5 with one line, 2 with several, 1 with none'
run report --error=EPERM --json -k vmlinux trace-retval.txt
is "an errno chooses" "$(field '*(e["origin"] for e in errors)')" do_chroot
run report --error=EDOM --json -k vmlinux trace-retval.txt
is "no failure is an empty list" "$(field errors)" '[]'

sed -n '/do_open()/p' trace-retval.txt | sed 's/ret=-22/ret=-1/' >impossible.txt
run "${brief[@]}" impossible.txt
has "a result that the code cannot give names no line" out 'cannot be told: no path through do_open'

sed 's/do_open(); .*/do_open() {\n  100.000002 |   0)    demo-42     |   0.150 us    |    capable();\n  100.000002 |   0)    demo-42     |   0.150 us    |  } \/* do_open ret=-22 *\//' \
	trace-retval.txt >stray.txt
run report --error --json -k vmlinux -G do_open stray.txt
has "a call that the code cannot make casts a doubt" out '"doubt": "no path through do_open'

# Each of 40 tests may load a value that is carried to the end, so the paths cannot be merged.
{
	echo '#define notrace __attribute__((no_instrument_function))'
	echo 'volatile int in[40], out; __attribute__((noinline)) long wide(void) { volatile int v[40];'
	for i in {0..39}; do echo "v[$i] = 0; if (in[$i]) v[$i] = -22;"; done
	for i in {0..39}; do echo "if (v[$i]) return v[$i];"; done
	echo 'return 0; } notrace int start_kernel(void) { in[39] = 1; wide(); return 0; }'
} >wide.c
PROGRAM=$PWD/wide.c "$ROOT/tests/fixture/build.sh" wide gcc -w
run report -q --error --brief -k wide/vmlinux wide/trace-retval.txt
has "a search that is too large says so" out 'the search gave up in wide'

run report --error --brief trace-retval.txt
has "without debug info, the functions are still told" out '^  do_open$'
has "with the remedy" err 'only the functions can be told.* -k'
refuses "a trace without results is refused" "neither return values nor.*" "${brief[@]}" trace.txt
has "with the events to record" err "raw_syscalls"
refuses "--brief needs --error" 'needs --error' report --brief trace.txt
refuses "and excludes --json" 'either --brief or --json' report --error --brief --json trace.txt

mkdir other
{ printf '\n%.0s' {1..9} && cat errors.c; } >other/errors.c
run report --error --brief -k vmlinux --source other trace-retval.txt
lacks "another version of the source is not shown" out 'if \('
has "but is warned of" err 'errors\.c'

if have clang; then
	PROGRAM=$PWD/errors.c "$ROOT/tests/fixture/build.sh" clang clang -w
	run report -q --error=EINVAL --brief -k clang/vmlinux -G do_merged clang/trace-retval.txt
	has "a test that clang has compiled is not certain" out '^Perhaps .* line table of do_merged'
else
	skip "clang" "clang not found"
fi
done_testing
