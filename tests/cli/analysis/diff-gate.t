#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The exit status of inlay diff: limits, refusals and suites.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"

# gate NAME 'STATUS VERDICT' ARGUMENT...
gate() {
	run diff --json "${@:3}"
	is "$1" "$status $(field verdict)" "$2"
}

runs base
runs slow lookup=3000 helper=call
gate "a slowdown without a limit passes" "0 regression" base slow
gate "above the limit it fails" "1 regression" --fail-above 15% base slow
gate "below it passes" "0 regression" --fail-above 25% base slow
gate "a speed-up passes" "0 improvement" --fail-above 15% slow base
gate "a function's limit counts its callees" "1 regression" \
	--fail-above 25% --fail-above sys_open=30% base slow
gate "and nothing else" "0 regression" --fail-above sys_close=1% base slow
gate "an inlined function can have one" "1 regression" --fail-above helper=30% base slow

runs noisy speeds=0.8,1.02,1.3
gate "noise wider than the limit is inconclusive" "125 inconclusive" --fail-above 15% base noisy
has "and says so" err 'too wide for a limit of 15%'
gate "--force goes by the medians" "0 inconclusive" --force --fail-above 15% base noisy
gate "without a limit it is only said" "0 inconclusive" base noisy
runs awful speeds=4,4.2,4.5
gate "a slowdown far beyond such noise fails" "1 regression" --fail-above 15% base awful

runs lossy lost=12
ends "lost events in NEW skip" 125 'lossy/run1.txt lost events' base lossy
is "with no table" "$(cat out)" ""
gate "and no verdict" "125 None" base lossy
ends "in BASE they abort" 128 'lost events' lossy base
ends "--force compares anyway" 0 'warning: lossy/run1.txt lost events' --force base lossy
cp -r slow cut && truncate -s -20 cut/run2.txt
ends "so does a run that is cut short" 125 'cut/run2.txt is cut in the middle of a line' base cut
"$INLAY" fold -q base/run1.txt | head -c -9 >cut.folded
ends "in folded text too" 125 'cut.folded is cut' base cut.folded
runs short runs=2
ends "a limit needs three runs" 125 'short has 2 runs' --fail-above 15% base short
runs alien prefix=other_
ends "sides need something in common" 125 'no function in common' base alien
"$INLAY" report -q --no-inline base/run1.txt >plain.txt
ends "inlined frames on one side only" 125 'only BASE has inlined frames' base plain.txt
gate "which --no-inline cures" "0 unchanged" --no-inline base plain.txt
for _ in {1..200}; do
	printf ' 0)   5.000 us    |    } /* lookup */\n 0)   9.000 us    |  } /* sys_open */\n'
done >exits.txt
ends "exits on one side only" 125 'exits only, unlike BASE' --no-inline base exits.txt
ends "they do not show the tracer's cost" 0 'subtracted: a trace of exits only' exits.txt exits.txt

mkdir empty
echo kept >kept.txt
ends "a missing NEW skips" 125 'missing' -o kept.txt base missing
is "and leaves an earlier report" "$(cat kept.txt)" kept
ends "an empty one too" 125 'holds no traces' base empty
ends "a missing BASE aborts" 128 'missing' missing base
ends "as does one that is no trace" 128 'kept.txt' kept.txt base
echo 'load;sys_open 0' >zero.folded
ends "or folded text without counts" 128 'count above zero' zero.folded base
cp -r base retired && cp slow/run1.txt retired/run1.txt.old && touch retired/.hidden
ln -s run3.txt retired/latest && ln -s "$PWD/retired/run1.txt" retired/oldest
run diff --json -o retired/diff.json --svg retired/diff.svg base retired
run diff --json base retired
is "an earlier series, a second name and diff's own output are no runs" "$(field 'new["runs"]')" 3
mkdir before after && cp -r base before/fs && cp -r base after/fs
cp -r base before/parse.json && cp -r slow after/parse.json
run diff --fail-above 15% before after
is "but a benchmark may have such a name" "$status" 1
sed -i '1i 1) first step' retired/run1.txt
gate "what a workload prints before the trace is no cut" "0 unchanged" base retired

ends "one operand is wrong usage" 128 'name BASE and NEW' base
ends "a limit needs its percent sign" 128 "cannot use '15'" --fail-above 15 base slow
ends "and a function that exists" 128 'function called lokup' --fail-above lokup=5% base slow
ends "so does --normalize" 128 'no traced call of lokup' --normalize lokup base slow
ends "which cannot count inlined calls" 125 'inlined on one side' --normalize helper base slow
ends "a metric must be there" 128 'not every run has "wall"' --metric wall base slow
ends "three kernels are too many" 128 'once, or twice' -k a -k b -k c base slow
ends "as are two formats" 128 'choose one' --json --folded base slow
ends "a run is not written over" 128 'is an input' --svg slow/run2.txt base slow
cp "$INLAY" x.ko
ends "nor a module" 128 'x.ko is an ELF file' -o x.ko base slow
ends "nor the picture" 128 'a file each' -o both --svg both base slow
run diff --help
is "the help has each debug info option once" "$(grep -cE -- '^ +(-k, )?--(vmlinux|modules)=' out)" 2

mkdir old new
cp -r base old/open && cp -r base old/close && cp -r base old/gone
cp -r slow new/open && cp -r base new/close && cp -r base new/added
gate "a suite fails with any benchmark" "1 regression" --fail-above 15% --svg d.svg old new
is "each has its verdict" "$(field '[(b["name"], b["verdict"]) for b in benchmarks]')" \
	"[(added, skipped), (close, unchanged), (gone, skipped), (open, regression)]"
is "and its picture" "$(echo d*.svg)" "d-close.svg d-open.svg"
run diff old new
has "the table lists them" out '^  gone +skipped +NEW lacks it$'
run diff --folded old new
has "folded stacks start with the benchmark" out '^open;load;sys_open;helper;lookup 10000 30000$'
rm -r new/close && cp -r lossy new/close
gate "a failure outweighs a benchmark without verdict" "1 regression" --fail-above 15% old new
gate "which otherwise skips" "125 regression" --fail-above 25% old new
rm -r new/close new/open
ends "suites need a benchmark in common" 125 'no benchmark in common' old new
ends "and a suite needs a suite" 125 'the other side is none' old base
ends "a missing BASE aborts against a suite too" 128 'cannot open missing' missing old
ends "and so does an empty one" 128 'empty holds no traces' empty old
ends "a missing NEW is named as that" 125 'cannot open missing' old missing
cp -r base tidy && mkdir tidy/logs
ends "a directory beside runs makes no suite" 1 'tidy/logs is ignored' --fail-above 15% tidy slow

done_testing
