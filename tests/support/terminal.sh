# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Drives inlay browse in a tmux of its own, whose socket is in the current directory.

SOCKET=$PWD/tmux.socket
# How long a screen may take to appear, in seconds. Only a failure waits that long.
PATIENCE=${PATIENCE:-20}

in_tmux() {
	LC_ALL=C.UTF-8 tmux -u -f /dev/null -S "$SOCKET" "$@"
}

# A hang-up would do, but the second SIGHUP of one can leave LeakSanitizer spinning for good.
kill_programs() {
	local leader
	for leader in $(in_tmux list-panes -a -F '#{pane_pid}' 2>/dev/null); do
		pkill -KILL -s "$leader" || true
	done
}

close_terminal() {
	kill_programs
	in_tmux kill-server 2>/dev/null
	return 0
}

# open_terminal COLUMNSxLINES 'SHELL COMMAND': the terminal stays after the command has ended.
open_terminal() {
	in_tmux start-server \; set -s exit-empty off \; set -s escape-time 0 \; set -g status off
	kill_programs
	in_tmux kill-session 2>/dev/null || true
	in_tmux new-session -d -x "${1%x*}" -y "${1#*x}" -c "$PWD" \
		bash -c "export LC_ALL=C; $2; exec sleep 600"
}

screen() {
	in_tmux capture-pane -p "$@"
}

# The line of the cursor is the first inverted one under the titles.
cursor_line() {
	screen -e | awk 'NR > 2 && /\033\[([0-9]*;)*7m/ { gsub(/\033\[[0-9;]*m/, ""); print; exit }'
}

# eventually COMMAND...: repeats it until it succeeds.
eventually() {
	local end=$((SECONDS + PATIENCE))
	until "$@"; do
		[ "$SECONDS" -lt "$end" ] || return 1
		sleep 0.01
	done
}

# matches REGEX COMMAND...: what the command prints has a match. It is left in the file "seen".
matches() {
	"${@:2}" >seen && grep -Eaq -- "$1" seen
}

# browse COLUMNSxLINES ARGUMENT...: returns once the browser is there. WITH may set variables for it.
browse() {
	open_terminal "$1" "${WITH:-} $(printf '%q ' "$INLAY" browse "${@:2}") 2>err; echo status \$?"
	eventually matches '^\[1 |^status' screen
}

press() {
	in_tmux send-keys "$@"
}

# Returns once all keys so far have been acted on: the browser answers one that it does not know.
settle() {
	press /
	eventually matches '^/$' screen
	press BSpace '~'
	eventually matches 'This key does nothing' screen
}
