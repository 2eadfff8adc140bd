#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What inlay browse does to a terminal: sizes, colours, foreign text, and every way to end.
# shellcheck disable=SC2016,SC2046
# shellcheck source=tests/support/browse.sh
. "$(dirname "$0")/../../support/browse.sh"

graph 'top{' zeta 'wrap{' work=20 '}' '}' >small.txt
refuses 'without a terminal it points to inlay tree' 'inlay tree' browse small.txt
refuses 'three inputs' 'one input, or two' browse small.txt small.txt small.txt
for terminal in dumb no-such-terminal; do
	WITH=TERM=$terminal browse 80x24 small.txt
	has "TERM=$terminal is refused" seen '^status 2'
	has 'with a pointer to inlay tree' err 'inlay tree'
done
browse 80x24 missing.txt
has 'an input that cannot be read is an error' err 'missing.txt'

color='\[([0-9]*;)*(3[0-7]|38;5;[0-9]+)m'
WITH=LC_ALL=C.UTF-8 browse 80x24 small.txt
shows 'in a UTF-8 locale, branches are lines' '├─ zeta'
has 'there are colours' <(screen -e) "$color"
WITH='LC_ALL=C.UTF-8 NO_COLOR=1' browse 80x24 --ascii small.txt
shows '--ascii draws them without' '\|- zeta'
screen -e >seen
lacks 'NO_COLOR takes the colours away' seen "$color"
waits 'but not the cursor' top cursor_line
WITH=TERM=vt100 browse 80x24 small.txt
goes 'a plain terminal will do' 'Down' '\|- zeta'

printf 'garbage' >"$(in_tmux display -p '#{pane_tty}')"
shows 'another program can spoil the screen' garbage
press C-l
settle
lacks 'and Ctrl-L mends it' seen garbage
press -l $'\e[99;5q'
goes 'an unknown key sequence is not taken for commands' j wrap

browse 80x24 small.txt
for size in 30x6 2x2 1x1 200x60; do
	in_tmux resize-window -x "${size%x*}" -y "${size#*x}"
	press a j '?' q k /work Enter
done
waits 'it lives through any size, and fills the last' '^60: ' eval 'screen | grep -n .'
waits 'with the cursor where it should be' work cursor_line
in_tmux resize-window -x 60 -y 8
waits 'it follows a resize without a key' '^8: .' eval 'screen | grep -n .'

printf 'top;a\033]0;pwned\007b;\033[2Jc\302\233d;\342\200\256e\377 5\n' >$'evil\033[5m.folded'
for locale in C C.UTF-8; do
	WITH=LC_ALL=$locale browse 100x24 $'evil\033[5m.folded'
	shows "escape codes in names stay text in $locale" 'a\\x1b\]0'
	has 'also C1 controls' seen '\\x1b\[2Jc\\xc2\\x9bd'
	has 'and what reorders a line, or is no UTF-8' seen '\\xe2\\x80\\xaee\\xff'
	has 'and the name of the file' seen 'evil\\x1b\[5m'
	press j j j x
	shows 'and in a message' '\\x1b\[2Jc.* is hidden'
done

open_terminal 80x24 "cat small.txt | $INLAY browse -"
shows 'the trace can come through a pipe' '^\[1 Tree'
goes 'and the keys still work' j zeta

# start_watched ['COMMAND BEFORE' 'COMMAND AFTER']
start_watched() {
	rm -f pid after
	open_terminal 80x24 "${1:-:}; trap : INT QUIT; ulimit -c 0; stty -g >before; echo earlier
		sh -c 'echo \$\$ >pid; exec $INLAY browse -q small.txt'
		status=\$?; stty -g >after; echo status \$status; ${2:-:}"
	eventually matches '^\[1 Tree' screen
}

# is_restored NAME STATUS
is_restored() {
	eventually matches '^status' screen
	is "$1 restores the terminal" \
		"$(grep -E '^(earlier|status)' seen | xargs) $(cat after) $(in_tmux display -p \
			'#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}')" \
		"earlier status $2 $(cat before) 0 1 0"
}

start_watched
press q
is_restored q 0
start_watched
press / C-c
is_restored 'Ctrl-C in a search' 130
start_watched
press '?' "C-\\"
is_restored "Ctrl-\\ in the help" 131
for signal in TERM HUP USR1 ABRT; do
	start_watched
	kill -s "$signal" "$(cat pid)"
	is_restored "SIG$signal" $((128 + $(kill -l "$signal")))
done
start_watched 'set -m' 'read -r; fg'
press C-z
is_restored Ctrl-Z 148
press Enter
shows 'fg brings the browser back' '^\[1 Tree'
goes 'with its keys' Down zeta

is_gone() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}
rm pid
open_terminal 80x24 "trap '' HUP; sh -c 'echo \$\$ >pid; exec $INLAY browse -q small.txt'; exit"
eventually matches '^\[1 Tree' screen
close_terminal
ok 'it ends with its terminal, even if SIGHUP is ignored' eventually is_gone "$(cat pid)"
done_testing
