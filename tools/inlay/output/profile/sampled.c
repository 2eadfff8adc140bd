// SPDX-License-Identifier: GPL-2.0-only
#include "output/profile/sampled.h"

#include "analysis/profile/ipc.h"
#include "analysis/profile/tree_samples.h"

struct quantity format_ipc(const struct metric_set *metrics, const struct metric_value *values,
			   bool total)
{
	int64_t nr_samples = total ? values[SAMPLED_COUNT].total : values[SAMPLED_COUNT].self;
	double ipc = ipc_of(metrics, values, total);
	struct quantity cell = { "-" };

	if (!isnan(ipc))
		snprintf(cell.text, sizeof(cell.text), "%s%.2f",
			 nr_samples < MIN_IPC_SAMPLES ? "?" : "", ipc);
	return cell;
}

void sampled_write_figures(struct json *json, const struct metric_set *metrics,
			   const struct metric_value *values)
{
	json_uint(json, "self_samples", values[SAMPLED_COUNT].self);
	json_uint(json, "total_samples", values[SAMPLED_COUNT].total);
	json_begin_object(json, "counters");
	for_each_metric(m, metrics) {
		if (metrics->items[m].unit != UNIT_EVENTS)
			continue;
		json_begin_object(json, metrics->items[m].name);
		json_uint(json, "self", values[m].self);
		json_uint(json, "total", values[m].total);
		json_end_object(json);
	}
	json_end_object(json);
	if (metrics_have_ipc(metrics)) {
		json_real(json, "self_ipc", ipc_of(metrics, values, false), 3);
		json_real(json, "total_ipc", ipc_of(metrics, values, true), 3);
	}
}

void sampled_write_run(struct json *json, const struct provenance *run)
{
	const struct sampling *sampling = &run->info->sampling;
	const struct sample_stats *stats = run->samples;

	json_begin_object(json, "sampling");
	json_string(json, "counter", sampling->counters[0].name);
	json_real(json, "hz", sampling->hz ? (double)sampling->hz : NAN, 0);
	json_uint(json, "samples", stats->nr_samples);
	json_uint(json, "user", stats->nr_user);
	json_uint(json, "unresolved", stats->nr_unresolved);
	json_uint(json, "truncated", stats->nr_truncated);
	json_uint(json, "after_irq_enable", sampling->maskable ? stats->nr_after_irq_enable : 0);
	json_uint(json, "lost", sampling->nr_lost);
	json_uint(json, "throttles", sampling->nr_throttles);
	json_uint(json, "throttled_ns", sampling->throttled_ns);
	json_end_object(json);
}
