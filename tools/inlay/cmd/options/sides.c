// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/options/sides.h"

#define FIELD(name) offsetof(struct diff_options, name)

const struct option_spec side_options[] = {
	{ 'k', "vmlinux", "FILE", OPTION_LIST, FIELD(vmlinux),
	  "the kernel with debug info: once for both sides, or twice, for BASE then NEW" },
	{ 0, "base-modules", "PATH", OPTION_LIST, FIELD(modules[SIDE_BASE]),
	  "as --modules, for BASE only" },
	{ 0, "new-modules", "PATH", OPTION_LIST, FIELD(modules[SIDE_NEW]),
	  "as --modules, for NEW only" },
	{},
};

void diff_options_clear(struct diff_options *diff)
{
	strlist_clear(&diff->vmlinux);
	for_each_side(side)
		strlist_clear(&diff->modules[side]);
	gate_clear(&diff->gate);
}

int check_sides(const struct command *command, const struct diff_options *diff,
		const struct strlist *operands)
{
	if (!strcmp(operands->items[SIDE_BASE], "-") && !strcmp(operands->items[SIDE_NEW], "-"))
		return usage_error(command, "only one side can be standard input");
	if (diff->vmlinux.count > NR_SIDES)
		return usage_error(command, "-k goes once, or twice: for BASE, then for NEW");
	return 0;
}
