// SPDX-License-Identifier: GPL-2.0-only
/* The flat profile for programs. Fields may be added; none is ever renamed. */
#include <math.h>

#include "output/profile/flat.h"
#include "output/profile/sampled.h"
#include "output/words.h"
#include "util/text/json.h"

#define FORMAT_VERSION 1

static void json_known(struct json *json, const char *key, bool known, uint64_t value)
{
	if (known)
		json_uint(json, key, value);
	else
		json_null(json, key);
}

static void write_position(struct json *json, const char *file, unsigned int line)
{
	json_string(json, "file", file);
	json_known(json, "line", file && line, line);
}

static void write_function(struct json *json, const struct flat_function *form,
			   const struct function *host)
{
	const struct function *function = form->function;

	json_string(json, "name", function->name);
	json_bool(json, "inlined", form->kind == FRAME_INLINE);
	json_string(json, "kind", frame_kind_name(form->kind));
	json_string(json, "module", function->module);
	write_position(json, function->file, function->line);
	if (host)
		json_string(json, "host", host->name);
}

static void write_other(struct json *json, const char *key, const struct flat_function *form,
			const struct function *host)
{
	if (!form->function) {
		json_null(json, key);
		return;
	}
	json_begin_object(json, key);
	write_function(json, form, host);
	json_end_object(json);
}

static void write_identity(struct json *json, const struct flat_config *config,
			   const struct flat_row *row)
{
	const struct flat_function *named = config->callers_of ? &row->caller : &row->subject;

	if (named->function) {
		write_function(json, named, config->callers_of ? row->host : NULL);
	} else {
		json_string(json, "name", row->name);
		json_bool(json, "inlined", config->by == BY_FILE && !row->measured);
	}

	if (config->callers_of)
		write_other(json, "callee", &row->subject, NULL);
	else if (config->by == BY_SITE)
		write_other(json, "caller", &row->caller, row->host);
	if (config->by == BY_SITE) {
		json_begin_object(json, "site");
		write_position(json, row->site.file, row->site.line);
		json_end_object(json);
	} else if (config->by == BY_TASK) {
		json_string(json, "comm", row->comm);
		json_known(json, "pid", row->pid != PID_UNKNOWN, row->pid);
	}
}

static void write_figures(struct json *json, const struct flat_profile *profile,
			  const struct flat_row *row)
{
	int time = profile->time;
	const struct moments *moments = &row->durations.moments;
	bool timed = time >= 0, has_durations = timed && moments->count;

	json_known(json, "calls", row->calls || !flat_is_sampled(profile), row->calls);
	json_known(json, "self_ns", timed, timed ? row->values[time].self : 0);
	json_known(json, "total_ns", timed, timed ? row->values[time].total : 0);
	json_known(json, "mean_ns", has_durations || row->has_cost, flat_figure(row, SORT_MEAN, 0));
	json_known(json, "min_ns", has_durations, moments->min_ns);
	json_known(json, "p50_ns", has_durations, row->p50_ns);
	json_known(json, "p99_ns", has_durations, row->p99_ns);
	json_known(json, "max_ns", has_durations, moments->max_ns);
	json_known(json, "unfinished", timed && !flat_is_sampled(profile), row->nr_unfinished);
	json_bool(json, "lower_bound", !row->measured);
	json_bool(json, "inferred", row->inferred);
	if (flat_is_sampled(profile)) {
		json_known(json, "mean_error_ns", row->has_cost, row->cost_error_ns);
		sampled_write_figures(json, &profile->tree->metrics, row->values);
	}
}

void flat_write_json(struct writer *out, const struct flat_profile *profile,
		     const struct provenance *run)
{
	static const char *const groupings[] = { "function", "file", "site", "task" };
	static const char *const irq_modes[] = { "keep", "separate", "drop" };
	static const char *const sleep_modes[] = { "keep", "drop", "only" };
	const struct graph_stats *stats = run->stats;
	const struct tree_node *top = profile->tree->top;
	int time = profile->time;
	struct json json = { .out = out, .tall_levels = 2 };

	json_begin_object(&json, NULL);
	json_uint(&json, "version", FORMAT_VERSION);
	json_string(&json, "by", groupings[profile->config.by]);
	json_string(&json, "callers_of", profile->config.callers_of);
	json_known(&json, "calls", profile->has_calls,
		   profile->joined ? stats->nr_calls : (uint64_t)top->values[TRACED_CALLS].total);
	json_known(&json, "total_ns", time >= 0, time >= 0 ? top->values[time].total : 0);
	json_real(&json, "tracer_share", run->tracer_share < 0 ? NAN : run->tracer_share, 3);
	json_bool(&json, "overhead_subtracted", run->subtracted);
	json_string(&json, "irqs", irq_modes[run->irqs]);
	json_string(&json, "sleep", sleep_modes[run->sleep]);
	json_uint(&json, "unresolved", stats->nr_unresolved);
	json_uint(&json, "events_lost", stats->nr_lost + run->info->nr_unmarked_lost);
	json_uint(&json, "uncounted_losses", stats->nr_uncounted_losses + stats->nr_omissions);
	if (run->samples)
		sampled_write_run(&json, run);

	json_begin_array(&json, "functions");
	for (size_t i = 0; i < profile->nr_rows; i++) {
		json_begin_object(&json, NULL);
		write_identity(&json, &profile->config, profile->rows[i]);
		write_figures(&json, profile, profile->rows[i]);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}
