// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay report, and of inlay trace, which is report for a live trace only. */
#include <string.h>

#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "session/views/report.h"
#include "util/text/errnames.h"
#include "util/text/units.h"

static int parse_color(void *field, const char *value)
{
	static const char *const words[] = { "auto", "always", "never" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (strcmp(value ?: "always", words[i]) == 0) {
			*(enum color_mode *)field = i;
			return 0;
		}
	}
	return -EINVAL;
}

static int parse_error(void *field, const char *value)
{
	uint64_t number;

	if (!value) {
		*(int *)field = ANY_ERROR;
		return 0;
	}
	value += *value == '-';
	if (parse_uint(value, &number))
		number = errno_by_name(value, strlen(value));
	if (!number || number > MAX_ERRNO)
		return -EINVAL;
	*(int *)field = number;
	return 0;
}

#define FIELD(name) offsetof(struct report_options, name)

static const struct option_spec report_options[] = {
	{ 0, "srcline", NULL, OPTION_FLAG, FIELD(srcline), "add the file and line of each call" },
	{ 0, "per-task", NULL, OPTION_FLAG, FIELD(per_task), "each task's graph in one piece" },
	{ 0, "compact", NULL, OPTION_FLAG, FIELD(compact),
	  "a chain of inlined frames on one line" },
	{ 0, "error", "[ERRNO]", OPTION_CUSTOM, FIELD(error),
	  "only the top-level calls that failed, with any error or one such as ENOENT; marks where it arose",
	  parse_error },
	{ 0, "brief", NULL, OPTION_FLAG, FIELD(brief),
	  "with --error: only the way to the error, and the lines that can have made it" },
	{ 0, "json", NULL, OPTION_FLAG, FIELD(json),
	  "with --error: the same for every failure, as JSON" },
	{ 0, "color", "[auto|always|never]", OPTION_CUSTOM, FIELD(color),
	  "default: on a terminal, unless NO_COLOR is set", parse_color },
	{ 0, "no-pager", NULL, OPTION_FLAG, FIELD(no_pager), "do not page on a terminal" },
	{},
};

static int check_error_options(const struct command *command, const struct report_options *report,
			       const struct session_options *options)
{
	bool names_lines = report->brief || report->json;

	if (names_lines && !report->error)
		return usage_error(command, "--%s tells of failed calls, and needs --error",
				   report->json ? "json" : "brief");
	if (report->brief && report->json)
		return usage_error(command, "give either --brief or --json");
	if (options->source_dirs.count && !names_lines)
		return usage_error(command, "--source needs --error with --brief or --json");
	return 0;
}

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	struct report_options report = {};
	const struct option_group groups[] = {
		{ "The graph", report_options, &report },
		{ "Source code", source_options, &options },
		VIEW_OPTION_GROUPS(&options),
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err && command == &cmd_trace && options.inputs.count)
		err = usage_error(command,
				  "to trace '%s', put -- before it; to read it, use inlay report",
				  options.inputs.items[0]);
	if (!err)
		err = check_error_options(command, &report, &options);
	if (!err)
		err = check_input(command, &options);
	if (err)
		return err;
	return report_show(&report, &options);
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

const struct command cmd_report = {
	.name = "report",
	.summary = "print the call graph, with inlined functions",
	.usage = "[OPTION...] FILE\n[OPTION...] -- COMMAND",
	.examples = "inlay report -k vmlinux trace.txt\n"
		    "inlay report --per-task --compact --srcline inlay.dat\n"
		    "inlay report --error=ENOENT -- cat /missing\n"
		    "inlay report --error --brief --source ~/linux -- umount /etc\n"
		    "cat trace_pipe | inlay report -",
	.run = run,
};
