// SPDX-License-Identifier: GPL-2.0-only
/* The names of trampolines, BPF programs and the like. */
#include "symbols/generated.h"

#include <fnmatch.h>
#include <string.h>

#include "trace/refs.h"
#include "util/compiler.h"
#include "util/text/prefix.h"

#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"

bool is_trampoline(const char *symbol)
{
	static const char *const names[] = {
		"return_to_handler",
		"arch_rethook_trampoline",
		"__kretprobe_trampoline",
		"kretprobe_trampoline",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (strcmp(symbol_undotted(symbol), names[i]) == 0)
			return true;
	}
	return false;
}

bool is_generated(const char *symbol, const char *module)
{
	/* A trace prints no module for BPF; /proc/kallsyms does. */
	static const char *const patterns[] = {
		"bpf_prog_" HEX4 HEX4 HEX4 HEX4 "*",
		"bpf_trampoline_[0-9]*",
		"bpf_dispatcher_xdp",
		"bpf__*",
		"ftrace_trampoline",
		"kprobe_insn_page",
		"kprobe_optinsn_page",
		"*unknown/kretprobe*",
	};

	if (module)
		return strcmp(module, "bpf") == 0 || starts_with(module, "__builtin__");
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (fnmatch(patterns[i], symbol, 0) == 0)
			return true;
	}
	return is_trampoline(symbol);
}
