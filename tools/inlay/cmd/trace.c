// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/commands.h"
#include "cmd/report.h"

static int run(const struct command *command, int argc, char **argv)
{
	return report_run(command, argc, argv, true);
}

const struct command cmd_trace = {
	.name = "trace",
	.summary = "trace live and print the call graph (the default)",
	.usage =
		"[OPTION...] -- COMMAND\n[OPTION...] -p PID | --tid TID | -C CPU | -a | -G FUNCTION",
	.examples = "inlay -G vfs_read -- head /proc/version\n"
		    "inlay -p 1234 --graph-opts depth=4,thresh=100\n"
		    "inlay -T ':mod:ext2' -a --duration 5\n"
		    "inlay -F 'new_sync_*'",
	.run = run,
};
