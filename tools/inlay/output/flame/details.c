// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame/details.h"

#include "output/flame/svg.h"

struct tooltip {
	struct writer *out;
	const struct flame_details *details;
	const struct flame_node *node;
	const double *self, *total, *whole; /* by metric */
};

static void write_figure(const struct tooltip *tip, const char *label, unsigned int place,
			 double value)
{
	const struct metric *metric = &tip->details->tree->metrics.items[place];

	writer_printf(tip->out, "\n%s ", label);
	flame_amount_write(tip->out, value, flame_unit(metric));
	if (metric->unit == UNIT_NS && value >= 1000) {
		writer_str(tip->out, " (");
		flame_number_write(tip->out, value);
		writer_str(tip->out, " ns)");
	}
	writer_str(tip->out, ", ");
	flame_percent_write(tip->out, tip->whole[place] > 0 ? value / tip->whole[place] : 0);
}

static void write_weight(const struct tooltip *tip)
{
	const struct tree *tree = tip->details->tree;
	const struct metric *metric = tree_weight_metric(tree);
	const struct flame_node *node = tip->node;
	unsigned int weight = tree->metrics.weight;
	bool is_added = node->kind == FRAME_INLINE || node->kind == FRAME_UNTRACED;

	if (node->kind == FRAME_MARKER) {
		write_figure(tip, "total:", weight, tip->total[weight]);
	} else if (metric->unit == UNIT_CALLS) {
		write_figure(tip, is_added ? "under it:" : "with callees:", weight,
			     tip->total[weight]);
	} else if (is_added && !metric->sampled) {
		write_figure(tip, "total: at least", weight, tip->total[weight]);
		writer_str(tip->out, "\nself: not measured");
	} else {
		write_figure(tip, "total:", weight, tip->total[weight]);
		write_figure(tip, "self:", weight, tip->self[weight]);
	}
}

/* Every figure of a reversed frame is a part of those of the function in the first row. */
static void write_reversed_weight(const struct tooltip *tip)
{
	const struct tree *tree = tip->details->tree;
	bool by_calls = tree_weight_metric(tree)->unit == UNIT_CALLS;
	const char *label = by_calls ? "calls:" : "self:";

	if (tip->node->depth > 1)
		writer_str(tip->out, "\nof the function in the first row, when reached this way:");
	write_figure(tip, tip->node->depth ? label : "total:", tree->metrics.weight,
		     tip->total[tree->metrics.weight]);
}

static void write_calls(const struct tooltip *tip)
{
	const struct metric_set *metrics = &tip->details->tree->metrics;
	const struct flame_node *node = tip->node;
	enum frame_kind kind = node->kind;

	if (metrics->items[0].unit != UNIT_CALLS || !node->depth)
		return;
	if (tip->details->reverse && metrics->items[metrics->weight].unit == UNIT_CALLS)
		return;
	if (tip->details->reverse)
		kind = FRAME_TRACED;

	if (kind == FRAME_UNTRACED) {
		writer_str(tip->out, "\ncalls: not counted");
	} else if (kind != FRAME_MARKER && node->self[PLAIN_CALLS] > 0) {
		writer_str(tip->out, "\ncalls: ");
		flame_number_write(tip->out, node->self[PLAIN_CALLS]);
		if (kind == FRAME_INLINE)
			writer_str(tip->out, " seen to make traced calls");
	}
}

/* The self weight that "profile" prints, and the misses if those give the colour. */
static void write_all_stacks(const struct tooltip *tip)
{
	const struct palette *palette = tip->details->palette;
	const struct tree *tree = tip->details->tree;
	const struct paint *paint = palette_get(palette, tip->node->function, tip->node->kind);

	for (unsigned int heat = 0; heat < palette->nr_heats; heat++) {
		if (paint->self[heat][INLINED_SHOWN] > 0)
			write_figure(tip, palette->heats[heat].label, palette->heats[heat].metric,
				     (double)paint->self[heat][INLINED_SHOWN] /
					     (double)tree->scale);
	}
}

static void write_counters(const struct tooltip *tip)
{
	const struct metric_set *metrics = &tip->details->tree->metrics;
	bool has_self = !tip->details->reverse && tip->node->kind != FRAME_MARKER;

	for_each_metric(i, metrics) {
		if (metrics->items[i].unit != UNIT_EVENTS || i == metrics->weight)
			continue;
		writer_printf(tip->out, "\n%s: ", metrics->items[i].name);
		flame_number_write(tip->out, tip->total[i]);
		if (has_self) {
			writer_str(tip->out, ", self ");
			flame_number_write(tip->out, tip->self[i]);
		}
	}
}

static void write_division(struct writer *out, const char *prefix, const struct cache_path *path,
			   const double *counts)
{
	double shares[MAX_CACHE_LEVELS];
	bool is_empty = true;

	for (unsigned int i = 0; i < path->nr_levels; i++)
		is_empty &= counts[path->levels[i].metric] <= 0;
	if (is_empty)
		return;
	writer_printf(out, "\n%s%s: ", prefix, path->name);
	if (!cache_divide(path, counts, shares)) {
		writer_str(out, "not divided, as more missed a level than reached it");
		return;
	}
	for (unsigned int i = 0; i < path->nr_levels; i++) {
		writer_str(out, i ? ", " : "");
		flame_percent_write(out, shares[i]);
		writer_printf(out, " %s", path->levels[i].name);
	}
}

static void write_caches(const struct tooltip *tip)
{
	const struct cache_paths *paths = &tip->details->caches;

	for (const struct cache_path *path = paths->items; path < paths->items + paths->count;
	     path++) {
		unsigned int first = path->levels[0].metric;

		write_division(tip->out, "", path, tip->total);
		if (!tip->details->reverse && tip->self[first] != tip->total[first])
			write_division(tip->out, "own ", path, tip->self);
	}
}

void details_write(struct writer *out, const struct flame_details *details,
		   const struct flame_picture *picture, const struct flame_node *node)
{
	const struct tooltip tip = { out,
				     details,
				     node,
				     node->self + PLAIN_METRICS,
				     node->total + PLAIN_METRICS,
				     picture->nodes[0].total + PLAIN_METRICS };

	if (details->reverse)
		write_reversed_weight(&tip);
	else
		write_weight(&tip);
	if (!details->reverse)
		write_all_stacks(&tip);
	write_calls(&tip);
	write_counters(&tip);
	write_caches(&tip);
}

static void write_path_data(struct json *json, const struct cache_path *path)
{
	json_begin_object(json, NULL);
	json_string(json, "name", path->name);
	json_begin_array(json, "levels");
	for (unsigned int i = 0; i < path->nr_levels; i++) {
		json_begin_object(json, NULL);
		json_string(json, "name", path->levels[i].name);
		json_uint(json, "metric", path->levels[i].metric);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

void details_write_data(struct json *json, const struct flame_details *details)
{
	const struct metric_set *metrics = &details->tree->metrics;

	json_bool(json, "reverse", details->reverse);
	json_uint(json, "weight", metrics->weight);
	json_begin_array(json, "metrics");
	for_each_metric(i, metrics) {
		json_begin_object(json, NULL);
		json_string(json, "name", metrics->items[i].name);
		json_string(json, "unit", flame_unit(&metrics->items[i]));
		json_bool(json, "sampled", metrics->items[i].sampled);
		json_end_object(json);
	}
	json_end_array(json);

	json_begin_array(json, "heats");
	for (unsigned int i = 0; i < details->palette->nr_heats; i++) {
		json_begin_object(json, NULL);
		json_string(json, "label", details->palette->heats[i].label);
		json_uint(json, "metric", details->palette->heats[i].metric);
		json_end_object(json);
	}
	json_end_array(json);

	json_begin_array(json, "caches");
	for (unsigned int i = 0; i < details->caches.count; i++)
		write_path_data(json, &details->caches.items[i]);
	json_end_array(json);
}
