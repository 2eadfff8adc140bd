// SPDX-License-Identifier: GPL-2.0-only
/* inlay diff: what got slower between two runs or two kernels, and why. */
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "infer/decoder.h"
#include "output/diff/diff.h"
#include "session/diff_suite.h"
#include "session/summary.h"
#include "util/io/outfile.h"
#include "util/log.h"

#define DEFAULT_TOP 6

enum coloring {
	COLOR_BY_SELF,
	COLOR_BY_TOTAL,
};

struct diff_options {
	struct strlist vmlinux, modules[NR_SIDES];
	struct gate gate;
	const char *normalize, *metric;

	bool json, markdown, folded, all;
	uint64_t top;
	const char *output, *svg;
	enum coloring color_by;
};

#define FIELD(name) offsetof(struct diff_options, name)

static int parse_limit(void *gate, const char *value)
{
	return gate_add(gate, value);
}

static const struct option_spec judge_options[] = {
	{ 0, "fail-above", "LIMIT", OPTION_CUSTOM, FIELD(gate),
	  "exit with 1 if the total (15%), or a function with its callees (vfs_read=5%), is this much slower; may repeat",
	  parse_limit },
	{ 0, "normalize", "FUNCTION", OPTION_STRING, FIELD(normalize),
	  "compare per call of this function" },
	{ 0, "metric", "NAME", OPTION_STRING, FIELD(metric),
	  "judge the total by trace, wall, system, user or a counter (default: the best there is)" },
	{},
};

static const struct option_spec output_options[] = {
	{ 0, "json", NULL, OPTION_FLAG, FIELD(json), "print JSON instead of the table" },
	{ 0, "markdown", NULL, OPTION_FLAG, FIELD(markdown), "print the table as Markdown" },
	{ 0, "folded", NULL, OPTION_FLAG, FIELD(folded), "print folded stacks with two counts" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output), "print to this file" },
	{ 0, "top", "N", OPTION_UINT, FIELD(top),
	  "the table shows this many functions (default: 6)" },
	{ 0, "all", NULL, OPTION_FLAG, FIELD(all), "every function, and every list in full" },
	{ 0, "svg", "FILE", OPTION_STRING, FIELD(svg), "also draw a differential flame graph" },
	{ 0, "color-by", "self|total", OPTION_CHOICE, FIELD(color_by),
	  "which change its colours show at first" },
	{},
};

static const struct option_spec side_options[] = {
	{ 'k', "vmlinux", "FILE", OPTION_LIST, FIELD(vmlinux),
	  "the kernel with debug info: once for both sides, or twice, for BASE then NEW" },
	{ 0, "base-modules", "PATH", OPTION_LIST, FIELD(modules[SIDE_BASE]),
	  "as --modules, for BASE only" },
	{ 0, "new-modules", "PATH", OPTION_LIST, FIELD(modules[SIDE_NEW]),
	  "as --modules, for NEW only" },
	{},
};

static void diff_options_clear(struct diff_options *diff)
{
	strlist_clear(&diff->vmlinux);
	for_each_side(side)
		strlist_clear(&diff->modules[side]);
	gate_clear(&diff->gate);
}

static bool is_stdout(const char *path)
{
	return !path || !strcmp(path, "-");
}

static int check_usage(const struct command *command, const struct diff_options *diff,
		       const struct strlist *operands)
{
	int nr_formats = diff->json + diff->markdown + diff->folded;

	if (operands->count != NR_SIDES)
		return usage_error(command,
				   "name BASE and NEW: each a trace, or a directory of them");
	if (!strcmp(operands->items[SIDE_BASE], "-") && !strcmp(operands->items[SIDE_NEW], "-"))
		return usage_error(command, "only one side can be standard input");
	if (diff->vmlinux.count > NR_SIDES)
		return usage_error(command, "-k goes once, or twice: for BASE, then for NEW");
	if (nr_formats > 1)
		return usage_error(command, "choose one of --json, --markdown and --folded");
	if (nr_formats && diff->svg && is_stdout(diff->svg) && is_stdout(diff->output))
		return usage_error(command, "--svg - takes standard output: use -o for the rest");
	if (!is_stdout(diff->svg) && diff->output && !strcmp(diff->svg, diff->output))
		return usage_error(command, "-o and --svg need a file each");
	return 0;
}

static int parse(const struct command *command, int argc, char **argv, struct diff_options *diff,
		 struct session_options *options, struct tree_config *tree)
{
	const struct option_group groups[] = {
		{ "Judgement", judge_options, diff },
		{ "Output", output_options, diff },
		{ "Stacks", stacks_options, tree },
		{ "Frames and times (default: subtract, drop, drop)", view_options, options },
		{ "Debug info of each side", side_options, diff },
		/* The first is -k, which here may come twice. */
		{ "Debug info", debuginfo_options + 1, options },
		{ "What to compare", selection_options, options },
		{},
	};
	int err = common_options_parse(options, command, groups, argc, argv);

	/* There is no command to trace, so "--" only ends the options. */
	for (char **word = options->workload; !err && word && *word; word++)
		err = strlist_add(&options->inputs, *word);
	options->workload = NULL;
	return err ?: check_usage(command, diff, &options->inputs);
}

/* The result borrows from @diff and @common. */
static int options_for_side(struct diff_options *diff, const struct session_options *common,
			    enum side_id side, struct session_options *ret)
{
	const struct strlist *vmlinux = &diff->vmlinux, *modules = &common->debuginfo.modules;

	for (size_t i = 0; i < modules->count; i++) {
		if (strlist_add(&diff->modules[side], modules->items[i]))
			return -ENOMEM;
	}
	*ret = *common;
	ret->debuginfo.modules = diff->modules[side];
	ret->debuginfo.sources = true;
	ret->debuginfo.hash_code = hash_instructions;
	if (vmlinux->count) {
		ret->debuginfo.vmlinux = vmlinux->items[side == SIDE_BASE ? 0 : vmlinux->count - 1];
		ret->debuginfo.required = true;
	}
	return 0;
}

static int write_text(const struct diff_options *diff, const struct suite *suite)
{
	const struct diff_report report = { suite->results, suite->count, diff->top, diff->all };
	struct outfile file __cleanup(outfile_discard) = {};
	int (*write)(struct writer * out,
		     const struct diff_report *report) = diff->json	? diff_write_json :
							 diff->markdown ? diff_write_markdown :
							 diff->folded	? diff_write_folded :
									  diff_write_table;

	if (diff->svg && is_stdout(diff->svg) && is_stdout(diff->output))
		return 0;
	/* An earlier file is not replaced by an empty one. */
	if (!diff->json && !suite->results->name && suite->results->refusal)
		return 0;
	return outfile_open(&file, diff->output, 0666) ?:
		       write(&file.writer, &report)    ?:
							 outfile_commit(&file);
}

/* In a suite, "diff.svg" becomes "diff-NAME.svg". */
static int write_picture(const struct diff_options *diff, const struct result *result)
{
	struct outfile file __cleanup(outfile_discard) = {};
	struct writer path __cleanup(writer_clear) = {};
	size_t stem = strlen(diff->svg);

	if (result->name && is_stdout(diff->svg))
		return log_fail(-EINVAL,
				"--svg needs a file for a suite: each benchmark gets its own");
	if (stem >= 4 && !strcmp(diff->svg + stem - 4, ".svg"))
		stem -= 4;
	writer_printf(&path, "%.*s%s%s%s", (int)stem, diff->svg, result->name ? "-" : "",
		      result->name ?: "", diff->svg + stem);
	if (!writer_string(&path))
		return -ENOMEM;
	return outfile_open(&file, path.data, 0666)					      ?:
		       diff_write_svg(&file.writer, result, diff->color_by == COLOR_BY_TOTAL) ?:
		       outfile_commit(&file);
}

static int spare_input(const struct diff_options *diff, const char *input)
{
	return outfile_spare(diff->output, input) ?: outfile_spare(diff->svg, input);
}

static int spare_inputs(const struct diff_options *diff, const struct suite *suite)
{
	const struct strlist *debuginfo[] = { &diff->vmlinux, &diff->modules[SIDE_BASE],
					      &diff->modules[SIDE_NEW] };
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(debuginfo) && !err; i++)
		err = outfile_spare_debuginfo(diff->output, debuginfo[i]) ?:
			      outfile_spare_debuginfo(diff->svg, debuginfo[i]);
	for (const struct result *at = suite->results; at < suite->results + suite->count; at++) {
		for_each_side(id) {
			const struct diff_side *side = &at->sides[id];

			err = err ?: spare_input(diff, side->path);
			for (size_t i = 0; i < side->nr_runs && !err; i++)
				err = spare_input(diff, side->runs[i].path);
			for (size_t i = 0; i < side->copies.count && !err; i++)
				err = spare_input(diff, side->copies.items[i]);
		}
	}
	return err;
}

static int write_all(const struct diff_options *diff, const struct suite *suite)
{
	int err = spare_inputs(diff, suite);

	for (size_t i = 0; diff->svg && i < suite->count && !err; i++) {
		if (!suite->results[i].refusal)
			err = write_picture(diff, &suite->results[i]);
	}
	err = err ?: write_text(diff, suite);
	/* A reader that has seen enough does not change the verdict. */
	return err == -EPIPE ? 0 : err;
}

static void add_stats(struct graph_stats *sum, const struct diff_side *side)
{
	for (size_t i = 0; i < side->nr_runs; i++) {
		const struct run *run = &side->runs[i];

		sum->nr_calls += run->stats.nr_calls;
		sum->nr_under_inlined += run->stats.nr_under_inlined;
		sum->nr_unresolved += run->stats.nr_unresolved;
		sum->nr_inferred += run->stats.nr_inferred;
		sum->nr_lost += run->stats.nr_lost;
		sum->nr_uncounted_losses += run->stats.nr_uncounted_losses;
		sum->nr_omissions += run->stats.nr_omissions;
	}
}

static void summarize(const struct suite *suite)
{
	struct graph_stats sum = {};

	for (size_t i = 0; i < suite->count; i++) {
		for_each_side(side)
			add_stats(&sum, &suite->results[i].sides[side]);
	}
	if (sum.nr_calls)
		summarize_stats(&sum);
}

/* Untraced runs cannot be filtered, so they say nothing of a part. */
static bool takes_a_part(const struct session_options *options)
{
	const struct selection *part = &options->selection;

	return part->pids.size || part->tids.size || part->cpus.size || part->comms.count ||
	       part->delay_ms || part->graph.count || part->nograph.count || part->trace.count ||
	       options->sleep == SLEEP_ONLY;
}

static int doubt_depth(struct suite *suite, const struct selection *selection)
{
	int err = 0;

	for (size_t i = 0; selection->max_depth && i < suite->count && !err; i++) {
		if (suite->results[i].reasons.nr_inlining)
			err = result_warn(&suite->results[i],
					  "the sides inline differently, so depth= cuts them at "
					  "different functions: trust the total, not the rows");
	}
	return err;
}

static int compare_sides(const struct diff_options *diff, struct load_config *load)
{
	const struct session_options *const *options = load->options;
	struct debuginfo *base __cleanup(debuginfo_release) = NULL;
	struct debuginfo *new __cleanup(debuginfo_release) = NULL;
	struct suite suite __cleanup(suite_clear) = {};
	struct result_config judge = {
		.comparison = { .same_build = diff->vmlinux.count == 1,
				.normalize = diff->normalize },
		.gate = &diff->gate,
		.metric = diff->metric				   ?:
				  takes_a_part(options[SIDE_BASE]) ? MEASURE_TRACE :
								     NULL,
		.force = options[SIDE_BASE]->force,
	};
	int err = debuginfo_new(&options[SIDE_BASE]->debuginfo, &base) ?:
			  debuginfo_new(&options[SIDE_NEW]->debuginfo, &new);

	load->debuginfo[SIDE_BASE] = base;
	load->debuginfo[SIDE_NEW] = new;
	err = err									  ?:
		      suite_judge(&suite, options[SIDE_BASE]->inputs.items, load, &judge) ?:
		      doubt_depth(&suite, &options[SIDE_BASE]->selection)		  ?:
		      write_all(diff, &suite);
	if (err)
		return err;
	summarize(&suite);
	return (int)suite_status(&suite);
}

static int run_diff(const struct command *command, int argc, char **argv)
{
	struct session_options common __cleanup(options_clear) = {
		.overhead = OVERHEAD_SUBTRACT,
		.irqs = IRQS_DROP,
		.sleep = SLEEP_DROP,
	};
	struct diff_options diff __cleanup(diff_options_clear) = { .top = DEFAULT_TOP };
	struct session_options base, new;
	struct load_config load = { .options = { &base, &new } };

	return parse(command, argc, argv, &diff, &common, &load.tree)	  ?:
		       options_for_side(&diff, &common, SIDE_BASE, &base) ?:
		       options_for_side(&diff, &common, SIDE_NEW, &new)	  ?:
		       compare_sides(&diff, &load);
}

const struct command cmd_diff = {
	.name = "diff",
	.summary = "what got slower between two runs or two kernels, and why",
	.usage = "[OPTION...] BASE NEW",
	.examples = "inlay diff -k old/vmlinux -k new/vmlinux old-runs/ new-runs/\n"
		    "inlay diff base.dat new.dat --svg diff.svg\n"
		    "inlay diff --fail-above 15% --fail-above vfs_read=5% base/ new/\n",
	.run = run_diff,
	.failure_status = DIFF_ABORT,
};
