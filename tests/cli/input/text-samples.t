#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Published traces against a second, plain reading of their text, and a real trace through people.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/mangled.sh
. "$ROOT/tests/support/mangled.sh"
need_samples
command -v python3 >/dev/null || skip_all "python3 is not installed"

# An interrupt in the tracer's hook is drawn under the wrong call, and inlay moves it.
interrupts_apart() {
	sed 's/.*;smp_apic_timer_interrupt/smp_apic_timer_interrupt/' | sort
}

[ -d "$SAMPLES/public-traces" ] || skip "published traces" "SAMPLES has none"
shopt -s nullglob
for trace in "$SAMPLES"/public-traces/*.txt; do
	python3 "$ROOT/tests/support/plain_fold.py" "$trace" | interrupts_apart >want
	run fold --no-inline --weight=calls --root=none "$trace"
	has "${trace##*/}: a call for each entry and leaf" err \
		"^inlay: $(grep -Ec '\(\)( \{|;)|funcgraph_entry: +func=' "$trace") calls"
	interrupts_apart <out >got
	same "${trace##*/}: the stacks of the text" got want
done

survives_people "$SAMPLES/traces/vfs-read.txt" --no-inline
survives_cuts "$SAMPLES/traces/vfs-read.txt" 17

done_testing
