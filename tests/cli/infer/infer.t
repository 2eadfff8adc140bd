#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Inferred sites, tail calls and untraced callers, on the functions in data/flows.c.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

source=$ROOT/tests/fixture/flows.c
common=(-O2 -g -fno-pic -fno-stack-protector -fno-asynchronous-unwind-tables -nostdlib)
linked=(-static -e a)
x86=(gcc "${common[@]}" -pg -mfentry -mcmodel=kernel -fcf-protection=none -fno-ipa-icf)
case $(gcc -dumpmachine 2>/dev/null) in
x86_64-*) ;;
*) skip_all "needs gcc for x86-64" ;;
esac
"${x86[@]}" "${linked[@]}" -o vmlinux "$source" || exit

# line DEPTH TEXT [DURATION]
line() {
	printf ' 0) %-14s|  %*s%s\n' "${3:+  $3.000 us}" $(($1 * 2)) '' "$2"
}

# call PARENT CALLEE...: one call as the tracer prints it. A name may end in @SITE.
call() {
	local name sites=() i=0
	for name; do
		if [[ $name = *@* ]]; then sites+=(" /* <-${name#*@} */"); else sites+=(''); fi
	done
	line 0 "${1%@*}$module() {${sites[0]}"
	for name in "${@:2}"; do
		line 1 "${name%@*}();${sites[++i]}" 1
	done
	line 0 '}' 900
}

# frames_of FILE: for each callee in order, the added frames above it and itself.
frames_of() {
	"$INLAY" report "${kernel[@]}" "$1" 2>err | awk -F'|' '
		{ sub(/^ +/, "", $2); name = $2; sub(/[( ].*/, "", name) }
		name == "}" { depth--; next }
		/\) \{/ { stack[++depth] = name (/untraced/ ? "[u]" : "") ";"; next }
		/\(\);/ { for (i = 2; i <= depth; i++) printf "%s", stack[i]; printf "%s ", name }' |
		sed 's/ $//'
}

# gives NAME 'PARENT CALLEE...' FRAMES
gives() {
	# shellcheck disable=SC2086
	call $2 >trace
	is "$label$1" "$(frames_of trace)" "$3"
}

# after FUNCTION CALLEE: the return address of that call, as the kernel prints it.
after() {
	local start size end
	read -r start size _ < <(nm -S vmlinux | grep " $1\$")
	end=$(objdump -d --no-show-raw-insn --disassemble="$1" vmlinux | grep -A1 "call.*<$2>" |
		sed -n '2s/:.*//p' | tr -d ' ')
	size=$((0x$(nm -n vmlinux | grep -A9 " $1\$" | grep -m1 -v "^$start" | cut -d' ' -f1) - 0x$start))
	printf '%s+%#x/%#x' "$1" $((0x$end - 0x$start)) $size
}

label='' module='' kernel=(-k vmlinux)

# These need no disassembler. The first frames are those of the parent's own site.
top=$(after hides_callee in_order)
under_top() {
	# shellcheck disable=SC2086
	call $2 >trace
	run fold --weight=calls --root=none "${kernel[@]}" trace
	is "$1" "$(sed -n 's/ 1$//; $s/^hides_callee_\[u\];[a-z_]*;//p' out)" "$3"
}
under_top "a tail call gets the frames of its jump" "tail@$top b@$top" 'jumps_to_b_[i];b'
under_top "but none if a jump through a pointer may have made it" "tail_or_pointer@$top a@$top" a
under_top "DWARF finds the jump in code that cannot be read" "unreadable@$top b@$top" \
	'jumps_to_b_[i];b'
under_top "the only call of an untraced caller gives its frames" \
	"behind_untraced@$top b@$(after helper b)" 'calls_helper_[i];helper_[u];in_helper_[i];b'
under_top "one of two calls does not" \
	"untraced_twice@$top b@$(after helper b)" 'helper_[u];in_helper_[i];b'

run fold --weight=calls -G show -k "$BUILD/fixture/vmlinux" "$BUILD/fixture/trace.txt"
is "a static function that was called through a pointer is known by its callees' sites" \
	"$(grep -o '[a-z]*_copy' out | sort | xargs)" 'pipe_copy proc_copy'

call in_order a b a >trace
if ! built_with capstone; then
	refuses "without capstone, inlay says why it cannot infer" 'without capstone' \
		report -k vmlinux --call-sites=infer trace
	done_testing
	exit
fi

run report -k vmlinux trace
has "inference is the default without return addresses, and is marked" out \
	'first\(\) \{ /\* \(inline, inferred\) \*/'
has "and counted" err 'sites of 2 calls are inferred'

portable_cases() {
	gives "order tells two sites apart" 'in_order a b a' 'first;a b second;a'
	gives "so does a later call" 'by_next_call a b' 'first;a calls_b;b'
	gives "and the lack of one" 'by_next_call a' 'second;a'
	gives "where two sites remain, only their shared frames show" 'either a' 'outer;a'
	gives "two copies of one function share its name" 'twins a' 'unlock;a'
	gives "a loop" 'loop a a a b a' 'first;a second;a second;a b third;a'
	gives "a .cold part" 'cold_part rare a' 'calls_rare;rare first;a'
	gives "an indirect call" 'indirect a a a' 'first;a calls_pointer;a second;a'
	gives "an indirect call of an untraced function" 'indirect a a' 'first;a second;a'
	gives "an untraced function in between" 'behind_untraced a b a' \
		'first;a calls_helper;helper[u];in_helper;b second;a'
	gives "a tail call" 'tail a b' 'first;a jumps_to_b;b'
	gives "a jump table" 'switches a b a' 'first;a calls_b;b third;a'
	gives "a jump label" 'jump_label a' 'first;a'
	gives "an exception's fixup" 'fixup a' 'first;a'
	gives "an alternative that runs" 'alternative b a b' 'b patched_in;a calls_b;b'
	gives "an alternative that does not" 'alternative b b' 'b calls_b;b'
	gives "a page fault gets no frames" 'in_order a handle_mm_fault b a' \
		'first;a handle_mm_fault b second;a'
	gives "nor does it pass for an indirect call" 'indirect a b a handle_mm_fault' \
		'first;a calls_pointer;b second;a handle_mm_fault'
	gives "an interrupt gets no frames" 'indirect a irq_enter_rcu irq_exit_rcu b a' \
		'first;a irq_enter_rcu irq_exit_rcu calls_pointer;b second;a'
	gives "a preemption gets no frames" 'in_order a b c a' 'first;a b c second;a'
	gives "a callee that a filter hides" 'in_order a a' 'first;a second;a'
}

portable_cases
gives "a retpoline" 'retpoline a b a' 'first;a by_retpoline;b second;a'
gives "a retpoline is an indirect call that must be made" 'retpoline a a' 'first;a second;a'
gives "and that outweighs a static call" 'retpoline_and_static_call rare' 'by_retpoline;rare'
gives "a static call" 'static_call a b a' 'first;a by_static_call;b second;a'
gives "a static call with a new target" 'static_call a rare a' \
	'first;a by_static_call;rare second;a'
gives "a paravirt call that became inline code" 'paravirt a a' 'first;a second;a'
gives "a paravirt call that became direct" 'paravirt a b a' 'first;a by_paravirt;b second;a'
gives "a tracepoint with several probes" 'tracepoint __traceiter_event' \
	'trace_event;__traceiter_event'
gives "a tracepoint is no rival to an indirect call" 'tracepoint b' 'by_retpoline;b'
gives "a return thunk" 'return_thunk a' 'first;a'
gives "code that cannot be read gives no frames" 'unreadable a' a

call either a >trace
run fold -k vmlinux trace
has "a call whose frames are incomplete is counted" err ' 1 unresolved'

call by_next_call a | head -n -1 >trace
is "a parent without an exit may yet make more calls" "$(frames_of trace)" a

parents=(in_order by_next_call either twins loop)
for parent in "${parents[@]}"; do
	call "$parent" a tail
done >trace
run fold -k vmlinux trace
is "one function that turns up everywhere is no sign of another build" "$status" 0

strangers=(tail switches fixup indirect paravirt)
for i in "${!parents[@]}"; do
	call "${parents[i]}" "${strangers[i]}"
done >trace
refuses "calls that the code cannot make show another build" 'of another build.*cannot make' \
	fold -k vmlinux trace
is "and nothing is printed" "$(cat out)" ''
run fold -k vmlinux --force trace
has "--force goes on, with a warning" err 'because of --force'

for name in one two three; do call "absent_$name"; done >trace
call in_order a b a >>trace
run fold -k vmlinux trace
is "three functions that vmlinux lacks are let pass" "$status" 0
call absent_four >>trace
refuses "four show another build" 'of another build.*lacks 4 of the traced functions' fold -k vmlinux trace
sed 's/^ 0) /sh-7 [000] 5.000001: funcgraph_entry: /; /}/s/_entry/_exit/' trace >unnamed
run fold -k vmlinux unnamed
is "but not in the text of trace-cmd, which names no modules" "$status" 0
cut -d'|' -f2 trace >unnamed
run fold -k vmlinux unnamed
is "nor in a paste that may be of it" "$status" 0
call absent_one absent_two{,,,,,,,,,,,} >misfits
call in_order a b a >>misfits
run fold -q -k vmlinux misfits
has "frames among calls that mostly fit nowhere get a warning" err 'warning: most calls fit no place'

call in_order first b a >trace
refuses "so does one call of a function that is only inlined" 'in_order calls first.*inlined' \
	fold -k vmlinux trace

"${x86[@]}" "${linked[@]}" -DFEATURE='".short 0"' -o vmlinux-6.1 "$source" || exit
kernel=(-k vmlinux-6.1)
gives "an alternative before Linux 6.3" 'alternative b a b' 'b patched_in;a calls_b;b'

"${x86[@]}" -DMODULE -c -o flows.ko "$source" || exit
label='module: ' module=' [flows]' kernel=(-k vmlinux --modules flows.ko)
portable_cases
gives "a retpoline" 'retpoline a b a' 'first;a by_retpoline;b second;a'

# arm64_cases COMPILER [OPTION...]
arm64_cases() {
	local compile=("$@" "${common[@]}" -fpatchable-function-entry=2)

	if ! can_compile "$@"; then
		skip arm64 "cannot build with: $*"
		return
	fi
	"${compile[@]}" "${linked[@]}" -o vmlinux-arm64 "$source" || exit
	label="arm64, $1: " module='' kernel=(-k vmlinux-arm64)
	portable_cases
	"${compile[@]}" -w -DMODULE -c -o flows.ko "$source" || exit
	label="arm64 module, $1: " module=' [flows]' kernel=(-k vmlinux-arm64 --modules flows.ko)
	portable_cases
}

arm64_cases clang --target=aarch64-linux-gnu -fuse-ld=lld
arm64_cases aarch64-linux-gnu-gcc -fno-ipa-icf

done_testing
