#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Command lines: help, mistakes, and that the manual and the completion keep up with them.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

refuses "bare inlay prints its usage" '^usage: inlay'
run --version
has "--version lists the optional libraries" out '^optional libraries: [a-z]'

commands=$("$INLAY" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
is "the usage lists every command" "$(xargs <<<"$commands")" \
	"trace record report tree browse fold flame profile latency catch export diff check reset"

# A page with the fragments that it includes.
page() {
	cat "$ROOT/Documentation/$1"
	sed -n 's/^\.\. include:: //p' "$ROOT/Documentation/$1" |
		while read -r part; do page "$(dirname "$1")/$part"; done
}

for command in $commands; do
	run "$command" --help
	has "$command --help has examples" out '^Examples:'
	page "inlay-$command.rst" >page.rst
	missing=$(sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' out |
		while read -r option; do grep -qE -- "$option([^a-z-]|$)" page.rst || echo "$option"; done)
	is "the page of $command has all its options" "$missing" ""
done

cat >calls <<'END'
 0)               |  a() {
 0)   1.000 us    |    irq_enter_rcu();
 0)   1.000 us    |    irq_exit_rcu();
 0)   5.000 us    |  } /* a ret=0x40 */
 1)   1.000 us    |  b();
prose
END
# means 'OPTIONS' 'OTHERS': both succeed with one report.
# shellcheck disable=SC2086
means() {
	"$INLAY" report --no-inline $2 calls >others 2>/dev/null
	run report --no-inline $1 calls
	same "'$1' means '$2'" out others
}
means "--graph-opts noirqs=1,verbose=1," "--irqs=drop"
means "--graph-opts noirqs,noirqs=0" ""
means "--graph-opts retval,retval-hex=0" "--graph-opts retval"
means "--graph-o depth=1" "--graph-opts depth=1"
means "--nograph=a" "-g a"
means "-C all" ""
means "--inherit --no-inherit" ""
means "--strict --no-strict" ""

refuses "a mistyped command gets a suggestion" "did you mean 'report'" reprot
refuses "so does a mistyped option" "did you mean --srcline" report --srclien x
refuses "an ambiguous abbreviation lists its options" "could be --inline or --inherit" fold --in x
for expr in 'a|' '&a' '(a' '(a)b' '!' 'a||b' '()'; do
	refuses "-F '$expr' is no expression" "join patterns with" -F "$expr"
done
refuses "a graph option's value is a number" "thresh=US" report --graph-opts noirqs=x x
refuses "a missing value is named" "--vmlinux needs a value" report x -k
refuses "a choice lists its words" "keep.separate.drop, not 'no'" report --irqs=no x
refuses "a size needs its unit" "16M" report -m 16 x
refuses "so does an unknown graph option" "thresh=US" report --graph-opts depth x
refuses "only function_graph is a tracer" "only function_graph" report -t function x
refuses "a view needs a trace or a target" "name a trace" fold
refuses "a command needs its --" "put -- before it" fold ls /
refuses "trace reads no file" "use inlay report" trace trace.txt
refuses "a file and a command exclude each other" "not both" report x -- true
refuses "a missing file is named" "nothing.txt.*No such file" report nothing.txt
refuses "control bytes in a message are escaped" 'a\\x1bb' report $'a\033b'

echo 'a();' >bare.txt
refuses "-C needs its column" 'no CPU column, which -C needs' fold -C 0 bare.txt
refuses "so does thresh=" 'no duration column, which thresh= needs' fold --graph-opts thresh=1 bare.txt
refuses "and -D" 'no time column, which -D needs' fold -D 1 bare.txt

mkdir place
echo earlier >place/private && chmod 600 place/private
run fold --root=none -o place/private bare.txt
is "-o does not open up the file that it replaces" "$(stat -c %a place/private) $(cat place/private)" "600 a 1"
"$INLAY" fold --root=none -o /dev/stdout bare.txt >>place/private 2>err
is "nor replace the file behind /dev/stdout" "$(cat place/private)" $'a 1\na 1'
if python3 -c 'import os; os.open("place", os.O_TMPFILE | os.O_WRONLY)' 2>/dev/null; then
	# The output is opened before the input, so it is there once the pipe has its reader.
	mkfifo pipe
	"$INLAY" fold -o place/private pipe 2>err &
	{ kill -KILL $! && wait $!; } 3>pipe 2>/dev/null
	is "a run that is killed leaves nothing beside it" "$(ls place)" private
else
	skip "a run that is killed leaves nothing beside it" "the file system has no O_TMPFILE"
fi

# complete WORD...: what bash offers for the last word.
complete_words() {
	bash -c '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _inlay; echo "${COMPREPLY[*]}"' \
		"$ROOT/scripts/completion/inlay.bash" "$INLAY" "$@"
}
is "bash completes a command" "$(complete_words fl)" flame
is "an option" "$(complete_words report --srcl)" --srcline
is "a choice" "$(complete_words fold --root = c)" "comm cpu"
ok "and a kernel function" grep -qw vfs_read <<<"$(complete_words -G vfs_rea)"

if command -v zsh >/dev/null; then
	PATH=${INLAY%/*}:$PATH timeout 120 "$ROOT/tests/support/zsh-complete" 'inlay fla' \
		'inlay report --srcl' 'inlay fold --weight=c' 'inlay fold -k page.r' 'inlay -G vfs_readli' >got
	is "zsh completes the same, and a file" "$(paste -sd, got)" \
		"inlay flame ,inlay report --srcline ,inlay fold --weight=calls ,inlay fold -k page.rst ,inlay -G vfs_readlink "
else
	skip "zsh completes" "zsh is not installed"
fi

if [ -s "$BUILD/fixture/trace.txt" ]; then
	run check -k "$BUILD/fixture/vmlinux" --modules "$BUILD/fixture" "$BUILD/fixture/trace-retval.txt"
	has "check FILE lists the columns" out '^columns +time, CPU, task, duration, return values$'
	has "the calls" out "^calls +$(grep -c '() {\|();' "$BUILD/fixture/trace.txt"), 0 without an exit$"
	has "the source of return addresses" out '^return addresses +from funcgraph-retaddr$'
	has "and the fit" out '^checked by +[0-9]+ symbol sizes$'
	refuses "or that there is none" 'another build' check -k "$BUILD/fixture/other/vmlinux" "$BUILD/fixture/trace.txt"
fi

done_testing
