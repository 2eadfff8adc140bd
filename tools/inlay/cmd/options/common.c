// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/options/common.h"

#include <string.h>

#include "analysis/profile/tree.h"
#include "cmd/options/events.h"
#include "cmd/options/sampling.h"
#include "trace/limits.h"
#include "trace/pattern_expr.h"
#include "util/clock.h"
#include "util/text/units.h"

#define FIELD(name) offsetof(struct session_options, name)
/* For options whose parse() needs all of the options. */
#define SETTINGS 0

static int set_inline(void *mode, const char *value)
{
	*(enum inline_mode *)mode = INLINE_ON;
	return 0;
}

static int set_no_inline(void *mode, const char *value)
{
	*(enum inline_mode *)mode = INLINE_OFF;
	return 0;
}

static int parse_ids(void *set, const char *value)
{
	return idset_parse(set, value, MAX_LIVE_TASKS + 1);
}

static int set_inherit(void *field, const char *value)
{
	struct selection *selection = field;

	selection->inherit = true;
	selection->no_inherit = false;
	return 0;
}

static int set_no_inherit(void *field, const char *value)
{
	struct selection *selection = field;

	selection->inherit = false;
	selection->no_inherit = true;
	return 0;
}

static int parse_cpus(void *field, const char *value)
{
	struct selection *selection = field;

	if (strcmp(value, "all") != 0)
		return idset_parse(&selection->cpus, value, MAX_CPUS);
	idset_clear(&selection->cpus);
	selection->all_tasks = true;
	return 0;
}

static int parse_listing(void *pattern, const char *value)
{
	*(const char **)pattern = value ?: "*";
	return !value || pattern_expr_is_valid(value) ? 0 : -EINVAL;
}

static int check_tracer(void *unused, const char *value)
{
	return strcmp(value, "function_graph") == 0 ? 0 : -EINVAL;
}

static int parse_thresh(const char *value, uint64_t *ret_ns)
{
	double us;

	if (parse_real(value, &us) || us * NSEC_PER_USEC > MAX_DURATION_NS)
		return -EINVAL;
	*ret_ns = (uint64_t)(us * NSEC_PER_USEC + 0.5);
	return 0;
}

static int parse_graph_word(struct session_options *options, const char *word, const char *value)
{
	static const struct {
		const char *word;
		unsigned int flags;
	} switches[] = {
		{ "args", GRAPH_OPT_ARGS },
		{ "retval", GRAPH_OPT_RETVAL },
		{ "retval-hex", GRAPH_OPT_RETVAL_HEX },
		{ "retaddr", GRAPH_OPT_RETADDR },
		{ "nosleep-time", GRAPH_OPT_NOSLEEP_TIME },
		{ "noirqs", GRAPH_OPT_NOIRQS },
		{ "verbose", GRAPH_OPT_VERBOSE },
		{ "tail", GRAPH_OPT_TAIL },
	};
	uint64_t on = 1;

	if (value && strcmp(word, "depth") == 0)
		return parse_uint(value, &options->selection.max_depth);
	if (value && strcmp(word, "thresh") == 0)
		return parse_thresh(value, &options->selection.thresh_ns);
	if (value && parse_uint(value, &on))
		return -EINVAL;
	for (size_t i = 0; i < ARRAY_SIZE(switches); i++) {
		if (strcmp(word, switches[i].word) != 0)
			continue;
		if (on)
			options->graph_opts |= switches[i].flags;
		else
			options->graph_opts &= ~switches[i].flags;
		return 0;
	}
	return -EINVAL;
}

static int parse_graph_opts(void *options, const char *list)
{
	char *copy __cleanup(memory_release) = strdup(list);
	int err = copy ? 0 : -ENOMEM;

	for (char *rest = copy; rest && !err;) {
		char *value = strsep(&rest, ",");
		const char *word = strsep(&value, "=");

		if (*word || value)
			err = parse_graph_word(options, word, value);
	}
	return err;
}

int parse_positive(void *field, const char *value)
{
	return parse_uint(value, field) || !*(uint64_t *)field ? -EINVAL : 0;
}

static int parse_window(void *window, const char *value)
{
	return window_parse(value, window);
}

const struct option_spec debuginfo_options[] = {
	{ 'k', "vmlinux", "FILE", OPTION_STRING, FIELD(debuginfo.vmlinux),
	  "the traced kernel with debug info (default: search the usual places)" },
	{ 0, "modules", "PATH", OPTION_LIST, FIELD(debuginfo.modules),
	  "a module with debug info, or a directory of them; may repeat" },
	{ 0, "debuginfod", NULL, OPTION_FLAG, FIELD(debuginfo.debuginfod),
	  "download missing debug info from $DEBUGINFOD_URLS" },
	{ 0, "inline", NULL, OPTION_CUSTOM, FIELD(inline_mode), "fail if there is no debug info",
	  set_inline },
	{ 0, "no-inline", NULL, OPTION_CUSTOM, FIELD(inline_mode), "show the traced functions only",
	  set_no_inline },
	{ 0, "call-sites", "auto|retaddr|function|infer", OPTION_CHOICE, FIELD(call_sites),
	  "where return addresses come from (default: the best there is)" },
	{ 0, "force", NULL, OPTION_FLAG, FIELD(force),
	  "go on, with a warning, where inlay would refuse for safety" },
	{},
};

const struct option_spec source_options[] = {
	{ 0, "source", "DIR", OPTION_LIST, FIELD(source_dirs),
	  "the top of the source tree (default: where the kernel was built); may repeat" },
	{},
};

/* clang-format off */
#define TARGET_OPTIONS \
	{ 'p', "pid", "LIST", OPTION_CUSTOM, FIELD(selection.pids), \
	  "these processes with their threads, such as 12,34", parse_ids }, \
	{ 0, "tid", "LIST", OPTION_CUSTOM, FIELD(selection.tids), "these threads, such as 12,34", \
	  parse_ids }, \
	{ 0, "comm", "GLOB", OPTION_LIST, FIELD(selection.comms), \
	  "tasks of this name; may repeat" }, \
	{ 0, "cgroup", "PATH", OPTION_STRING, FIELD(selection.cgroup), \
	  "live: the tasks in this cgroup and below it, also those that enter later" }, \
	{ 0, "inherit", NULL, OPTION_CUSTOM, FIELD(selection), "also the children of -p and --tid", \
	  set_inherit }, \
	{ 0, "no-inherit", NULL, OPTION_CUSTOM, FIELD(selection), \
	  "no children, not even those of a command", set_no_inherit }, \
	{ 'a', "all-cpus", NULL, OPTION_FLAG, FIELD(selection.all_tasks), \
	  "every task on every CPU" }, \
	{ 'C', "cpu", "LIST", OPTION_CUSTOM, FIELD(selection), "these CPUs, such as 0,2-3, or all", \
	  parse_cpus }, \
	{ 'D', "delay", "MS", OPTION_UINT, FIELD(selection.delay_ms), \
	  "skip the first milliseconds" }
/* clang-format on */

const struct option_spec target_options[] = {
	TARGET_OPTIONS,
	{},
};

const struct option_spec selection_options[] = {
	TARGET_OPTIONS,
	{ 'G', "graph-funcs", "FUNCTION", OPTION_LIST, FIELD(selection.graph),
	  "only this function, inlined or not, and what it calls; may repeat" },
	{ 'g', "nograph-funcs", "FUNCTION", OPTION_LIST, FIELD(selection.nograph),
	  "neither this function nor what it calls; may repeat" },
	{ 'T', "trace-funcs", "FUNCTION", OPTION_LIST, FIELD(selection.trace),
	  "only these functions; may repeat" },
	{ 'N', "notrace-funcs", "FUNCTION", OPTION_LIST, FIELD(selection.notrace),
	  "not this function; may repeat" },
	{ 'e', "event", "LIST", OPTION_CUSTOM, SETTINGS,
	  "trace events to show among the calls, such as kmem:kmalloc,block:*, or counters to sample, such as cycles; may repeat",
	  parse_events },
	{ 0, "filter", "EXPRESSION", OPTION_CUSTOM, SETTINGS,
	  "only such trace events of the -e before it, as in 'bytes_req > 512'",
	  parse_event_filter },
	{ 0, "graph-opts", "LIST", OPTION_CUSTOM, SETTINGS,
	  "any of depth=N, thresh=US, args, retval, retval-hex, retaddr, tail, verbose, noirqs, nosleep-time",
	  parse_graph_opts },
	{},
};

const struct option_spec live_options[] = {
	{ 'm', "buffer-size", "SIZE", OPTION_SIZE, FIELD(buffer_size),
	  "the kernel's buffer for each CPU" },
	{ 0, "duration", "SECONDS", OPTION_REAL, FIELD(duration), "stop after this long" },
	{ 0, "max-size", "SIZE", OPTION_SIZE, FIELD(max_size), "stop when this much is on disk" },
	{ 'F', "funcs", "[FUNCTION]", OPTION_CUSTOM, FIELD(list_functions),
	  "list what can be traced, and inlined functions with their hosts; join patterns with | & ! ( )",
	  parse_listing },
	{ 't', "tracer", "NAME", OPTION_CUSTOM, SETTINGS,
	  "only function_graph; for perf's command lines", check_tracer },
	{ 0, "dry-run", NULL, OPTION_FLAG, FIELD(dry_run),
	  "print the writes to tracefs, and make none" },
	{},
};

const struct option_spec view_options[] = {
	{ 0, "where", "EXPRESSION", OPTION_LIST, FIELD(where),
	  "only such calls of -G, as in 'count > 4096 && ret < 0' or 'duration > 2ms'; may repeat" },
	{ 0, "first", "N", OPTION_CUSTOM, FIELD(selection.first),
	  "stop after this many calls of -G, at least 1", parse_positive },
	{ 0, "time", "FROM,TO", OPTION_CUSTOM, FIELD(selection.window),
	  "only calls that start in this window, in seconds: 12.5,13 by the trace's clock, +0.5,+1 from its start; one end may be empty",
	  parse_window },
	{ 0, "hide", "FUNCTION", OPTION_LIST, FIELD(hide),
	  "remove these frames and keep their callees; may repeat" },
	{ 0, "overhead", "keep|subtract", OPTION_CHOICE, FIELD(overhead), "the tracer's own cost" },
	{ 0, "irqs", "keep|separate|drop", OPTION_CHOICE, FIELD(irqs), "interrupts" },
	{ 0, "sleep", "keep|drop|only", OPTION_CHOICE, FIELD(sleep), "time off the CPU" },
	{ 0, "strict", NULL, OPTION_FLAG, FIELD(strict), "fail on a line that is not understood" },
	{},
};

const struct option_spec stacks_options[] = {
	WEIGHT_OPTION("what a stack counts (default: time)"),
	{ 0, "root", "comm|task|cpu|none", OPTION_CHOICE, offsetof(struct tree_config, root),
	  "the first frame of each stack (default: comm)" },
	{},
};

static int check_live_choices(const struct command *command, const struct session_options *options)
{
	const struct selection *selection = &options->selection;

	if (selection->cgroup && options->inputs.count)
		return usage_error(command, "'%s' knows no cgroups: give --cgroup when you record",
				   options->inputs.items[0]);
	if (selection->events.count && options->inputs.count)
		return usage_error(
			command, "-e chooses the events to record: report shows all that '%s' has",
			options->inputs.items[0]);
	if (selection->cgroup && (selection->pids.size || selection->tids.size ||
				  selection->all_tasks || selection->no_inherit))
		return usage_error(
			command,
			"--cgroup says which tasks to take: leave out -p, --tid, -a and --no-inherit");
	return 0;
}

int common_options_parse(struct session_options *options, const struct command *command,
			 const struct option_group *groups, int argc, char **argv)
{
	struct arguments arguments = {};
	int err = options_parse(command, groups, argc, argv, &arguments);

	options->inputs = arguments.operands;
	options->workload = arguments.workload;
	if (err)
		return err;
	err = sampling_options_settle(options, command, groups);
	if (!err)
		err = check_live_choices(command, options);
	for (size_t i = 0; !err && i < options->where.count; i++)
		err = where_parse(options->where.items[i], &options->selection.where);
	if (err)
		return err;
	if (options->graph_opts & GRAPH_OPT_RETVAL_HEX)
		options->graph_opts |= GRAPH_OPT_RETVAL;
	if (options->graph_opts & GRAPH_OPT_NOIRQS)
		options->irqs = IRQS_DROP;
	if (options->graph_opts & GRAPH_OPT_NOSLEEP_TIME)
		options->sleep = SLEEP_DROP;
	options->debuginfo.force = options->force;
	options->debuginfo.required = options->debuginfo.vmlinux ||
				      options->inline_mode == INLINE_ON ||
				      options->call_sites == CALL_SITES_INFER;
	return 0;
}

int check_input(const struct command *command, const struct session_options *options)
{
	const struct strlist *inputs = &options->inputs;

	if (inputs->count > 1)
		return usage_error(command,
				   "one trace at a time, but '%s' follows '%s'\n"
				   "to trace a command, put -- before it",
				   inputs->items[1], inputs->items[0]);
	if (!inputs->count && !options_have_target(options))
		return usage_error(command,
				   "name a trace (- for standard input), or what to trace:\n"
				   "-- COMMAND, -p, --tid, --cgroup, -C, -a or -G");
	if (inputs->count && options->workload)
		return usage_error(command, "either read '%s' or trace a command, not both",
				   inputs->items[0]);
	if (inputs->count && (options->dry_run || options->list_functions ||
			      options->duration > 0 || options->max_size))
		return usage_error(
			command,
			"-F, --dry-run, --duration and --max-size are for live tracing, not for '%s'",
			inputs->items[0]);
	return 0;
}
