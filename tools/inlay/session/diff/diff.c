// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff/diff.h"

#include "analysis/diff/caveats.h"
#include "infer/decoder.h"
#include "output/diff/diff.h"
#include "session/sample_summary.h"
#include "session/summary.h"
#include "util/containers/intern.h"
#include "util/io/outfile.h"
#include "util/log.h"

/* The result borrows from @diff and @common. */
static int options_for_side(struct diff_options *diff, const struct session_options *common,
			    enum diff_side side, struct session_options *ret)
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
	int err;

	if (diff->svg && is_stdout(diff->svg) && is_stdout(diff->output))
		return 0;
	/* An earlier file is not replaced by an empty one. */
	if (!diff->json && !suite->results->name && suite->results->refusal)
		return 0;
	err = outfile_open(&file, diff->output, 0666);
	if (err)
		return err;
	if (diff->json)
		err = diff_write_json(&file.writer, &report);
	else if (diff->folded)
		err = diff_write_folded(&file.writer, &report);
	else
		err = diff_write_table(&file.writer, &report, diff->markdown);
	return err ? err : outfile_commit(&file);
}

/* In a suite, "diff.svg" becomes "diff-NAME.svg". */
static int write_picture(const struct diff_options *diff, const struct result *result)
{
	struct outfile file __cleanup(outfile_discard) = {};
	size_t stem = strlen(diff->svg);
	const char *path = diff->svg;
	int err;

	if (result->name && is_stdout(path))
		return log_fail(-EINVAL,
				"--svg needs a file for a suite: each benchmark gets its own");
	if (stem >= 4 && !strcmp(path + stem - 4, ".svg"))
		stem -= 4;
	if (result->name)
		path = intern_printf("%.*s-%s%s", (int)stem, path, result->name, path + stem);
	err = path ? outfile_open(&file, path, 0666) : -ENOMEM;
	if (err)
		return err;
	err = diff_write_svg(&file.writer, result, diff->color_by == COLOR_BY_TOTAL);
	return err ? err : outfile_commit(&file);
}

static int spare_series(const char *output, const struct series *series)
{
	int err = outfile_spare(output, series->path);

	for (size_t i = 0; i < series->nr_runs && !err; i++)
		err = outfile_spare(output, series->runs[i].path);
	for (size_t i = 0; i < series->copies.count && !err; i++)
		err = outfile_spare(output, series->copies.items[i]);
	return err;
}

/* Fails if @output names a file that was read. */
static int spare_inputs(const char *output, const struct diff_options *diff,
			const struct suite *suite)
{
	int err = outfile_spare_debuginfo(output, &diff->vmlinux);

	for (size_t side = 0; side < NR_SIDES && !err; side++) {
		err = outfile_spare_debuginfo(output, &diff->modules[side]);
		for (size_t i = 0; i < suite->count && !err; i++)
			err = spare_series(output, &suite->results[i].series[side]);
	}
	return err;
}

static int write_all(const struct diff_options *diff, const struct suite *suite)
{
	int err = spare_inputs(diff->output, diff, suite);

	if (!err)
		err = spare_inputs(diff->svg, diff, suite);
	for (size_t i = 0; diff->svg && i < suite->count && !err; i++) {
		if (!suite->results[i].refusal)
			err = write_picture(diff, &suite->results[i]);
	}
	if (!err)
		err = write_text(diff, suite);
	/* A reader that has seen enough does not change the verdict. */
	return err == -EPIPE ? 0 : err;
}

static void add_stats(struct graph_stats *sum, const struct series *series)
{
	for (size_t i = 0; i < series->nr_runs; i++) {
		const struct diff_run *run = &series->runs[i];

		sum->nr_calls += run->stats.nr_calls;
		sum->nr_under_inlined += run->stats.nr_under_inlined;
		sum->nr_unresolved += run->stats.nr_unresolved;
		sum->nr_inferred += run->stats.nr_inferred;
		sum->nr_lost += run->stats.nr_lost;
		sum->nr_uncounted_losses += run->stats.nr_uncounted_losses;
		sum->nr_omissions += run->stats.nr_omissions;
	}
}

static void add_samples(struct sample_stats *sum, struct sampling *sampling,
			const struct series *series)
{
	for (size_t i = 0; i < series->nr_runs; i++) {
		const struct diff_run *run = &series->runs[i];
		const struct sampling *own = &run->info.sampling;
		const struct sample_stats *stats = &run->sample_stats;

		if (!stats->nr_read)
			continue;
		if (!sum->nr_read) {
			*sampling = *own;
		} else {
			sampling->nr_lost += own->nr_lost;
			sampling->nr_throttles += own->nr_throttles;
			sampling->throttled_ns += own->throttled_ns;
		}
		sum->nr_read += stats->nr_read;
		sum->nr_taken += stats->nr_taken;
		sum->nr_samples += stats->nr_samples;
		sum->nr_user += stats->nr_user;
		sum->nr_inlined += stats->nr_inlined;
		sum->nr_unresolved += stats->nr_unresolved;
		sum->nr_inferred += stats->nr_inferred;
		sum->nr_truncated += stats->nr_truncated;
		sum->nr_after_irq_enable += stats->nr_after_irq_enable;
	}
}

static void summarize(const struct suite *suite)
{
	struct sample_stats samples = {};
	struct sampling sampling = {};
	struct graph_stats sum = {};

	for (size_t i = 0; i < suite->count; i++) {
		for_each_side(side) {
			add_stats(&sum, &suite->results[i].series[side]);
			add_samples(&samples, &sampling, &suite->results[i].series[side]);
		}
	}
	if (sum.nr_calls)
		summarize_stats(&sum);
	if (samples.nr_read)
		summarize_samples(&sampling, &samples);
}

static bool takes_a_part(const struct session_options *options)
{
	const struct selection *part = &options->selection;

	return part->pids.size || part->tids.size || part->cpus.size || part->comms.count ||
	       part->delay_ms || part->graph.count || part->nograph.count || part->trace.count ||
	       selection_chooses_calls(part) || options->sleep == SLEEP_ONLY;
}

int diff_judge(struct diff_options *diff, const struct session_options *options,
	       struct suite *suite)
{
	struct load_config load = { .tree = diff->stacks, .metric = diff->metric };
	struct debuginfo *base __cleanup(debuginfo_release) = NULL;
	struct debuginfo *new __cleanup(debuginfo_release) = NULL;
	const struct result_config judge = {
		.comparison = { .same_build = diff->vmlinux.count == 1,
				.keep_drift = diff->drift == DIFF_DRIFT_KEEP,
				.normalize = diff->normalize },
		.gate = &diff->gate,
		.metric = diff->metric,
		.is_filtered = takes_a_part(options),
		.force = options->force,
	};
	int err;

	for_each_side(side) {
		if (options_for_side(diff, options, side, &load.options[side]))
			return -ENOMEM;
		err = debuginfo_new(&load.options[side].debuginfo,
				    side == SIDE_BASE ? &base : &new);
		if (err)
			return err;
		load.debuginfo[side] = side == SIDE_BASE ? base : new;
	}
	err = suite_judge(suite, options->inputs.items, &load, &judge);
	for (size_t i = 0; options->selection.max_depth && i < suite->count && !err; i++)
		err = caveats_check_depth(&suite->results[i]);
	return err;
}

int diff_show(struct diff_options *diff, const struct session_options *options)
{
	struct suite suite __cleanup(suite_clear) = {};
	int err = diff_judge(diff, options, &suite);

	if (!err)
		err = write_all(diff, &suite);
	if (err)
		return err;
	summarize(&suite);
	return (int)suite_status(suite.results, suite.count);
}
