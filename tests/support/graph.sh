# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

# graph WORD...: a trace. "f{" opens a call, "}" closes it with 1 us of its own, and "f" is a leaf
# of 1 us, or of N with "f=N".
graph() {
	printf '%s\n' "$@" | awk '
		function line(time, text) { printf " 0) %-14s|  %s%s\n", time, indent, text }
		function timed(us, text) { line(sprintf("  %.3f us", us), text); inside[depth + 0] += us }
		/[{]$/ {
			line("", substr($0, 1, length($0) - 1) "() {")
			indent = indent "  "
			inside[++depth] = 1
			next
		}
		/^[}]$/ { indent = substr(indent, 3); us = inside[depth--]; timed(us, "}"); next }
		{ count = split($0, part, "="); timed(count > 1 ? part[2] : 1, part[1] "();") }'
}
