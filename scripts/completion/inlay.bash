# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for inlay. Commands, options and choices are read from its --help.

# The kernel's functions that start with $1. tracefs knows best, but may give no list.
_inlay_functions() {
	local traceable=/sys/kernel/tracing/available_filter_functions
	{
		awk -v start="$1" 'index($1, start) == 1 { print $1 } END { exit !NR }' $traceable ||
			awk -v start="$1" '$2 ~ /^[tT]$/ && index($3, start) == 1 { print $3 }' /proc/kallsyms
	} 2>/dev/null | grep -v '^__pfx_\|^__cfi_\|\.cold' | sort -u
}

# Prints what may follow option $2 of the help text $1; fails if that is a file, or nothing.
_inlay_values() {
	local value
	value=$(sed -En "s/^  ($2, --[a-z-]+|(-., |    )$2)\[?=([^] ]+).*/\3/p" <<<"$1")
	case $2:$value in
	--graph-opts:*) echo depth= thresh= args retval retval-hex retaddr tail verbose noirqs nosleep-time ;;
	*:FUNCTION) _inlay_functions "$3" ;;
	*:*'|'*) echo "${value//|/ }" ;;
	*) return 1 ;;
	esac
}

_inlay() {
	local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
	local command=${COMP_WORDS[1]} help words at
	COMPREPLY=()

	for ((at = 1; at < COMP_CWORD; at++)); do
		[ "${COMP_WORDS[at]}" = -- ] || continue
		((at + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$current")
		return
	done
	# Bash splits --option=value into three words.
	if [ "$current" = = ]; then
		current=
	elif [ "$option" = = ]; then
		option=${COMP_WORDS[COMP_CWORD - 2]}
	fi

	[[ $command != -* ]] || command=trace
	if ((COMP_CWORD == 1)) && [[ $current != -* ]]; then
		words=$("$program" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
	else
		help=$("$program" "$command" --help 2>/dev/null)
		if [[ $current == -* ]]; then
			words=$(sed -En 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help")
		elif [[ $option =~ ^-[a-zA-Z-]+$ ]]; then
			words=$(_inlay_values "$help" "$option" "$current") || return 0
		fi
	fi
	mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$current")
}

complete -o default -F _inlay inlay
