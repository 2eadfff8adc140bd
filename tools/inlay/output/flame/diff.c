// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame/diff.h"

#include <errno.h>
#include <math.h>

#include "output/flame/svg.h"
#include "util/containers/map.h"

/* A node has these values for time, then the same for calls. */
enum {
	WIDTH, /* the larger side, so that what was removed keeps its room */
	BASE,
	NEW,
	SHIFT, /* the change, unless it is noise */
	NR_FIGURES,
};
enum {
	TIME = 0,
	CALLS = NR_FIGURES,
	NR_VALUES = 2 * NR_FIGURES
};

/* From the fastest to the slowest. Each step from the end is for a change a third the size. */
static const uint32_t shades[] = {
	0x5b9be6, 0x86b6ee, 0xaecff5, 0xd3e4f9, 0xe9eaec, 0xfad9d4, 0xf8b7ae, 0xf49086, 0xee665e,
};
#define NR_STEPS ((int)ARRAY_SIZE(shades) / 2)

/* A function that one side inlines may have no time to show. It gets this share of the width, */
#define MARKED_WIDTH 0.001
/* unless all of them together would get more than this. */
#define ALL_MARKED_WIDTH 0.05

struct differential {
	struct flame_picture picture;
	const struct flame_diff *diff;
	/* The largest change of any frame, by self and by total. */
	double most_self[NR_VALUES], most_total[NR_VALUES];
};

static const struct differential *to_differential(const struct flame_picture *picture)
{
	return container_of(picture, const struct differential, picture);
}

static unsigned int compared(const struct flame_diff *diff)
{
	return diff->by_calls ? CALLS : TIME;
}

static uint32_t fill(const struct flame_picture *picture, const struct flame_node *node)
{
	const struct differential *own = to_differential(picture);
	unsigned int value = compared(own->diff) + SHIFT;
	double shift = own->diff->by_total ? node->total[value] : node->self[value];
	double limit = own->diff->by_total ? own->most_total[value] : own->most_self[value];
	int step = NR_STEPS;

	for (limit /= 3; step && fabs(shift) <= limit; step--)
		limit /= 3;
	return shades[NR_STEPS + (shift > 0 ? step : -step)];
}

static bool is_empty(const double *figures)
{
	return !figures[BASE] && !figures[NEW];
}

static void describe_change(const char *label, const double *figures, const char *unit,
			    bool is_judged, struct writer *out)
{
	double change = figures[NEW] - figures[BASE];

	if (is_empty(figures))
		return;
	writer_printf(out, "\n%s: ", label);
	flame_amount_write(out, figures[BASE], unit);
	writer_str(out, " → ");
	flame_amount_write(out, figures[NEW], unit);
	if (change == 0)
		return;
	writer_str(out, change > 0 ? " (+" : " (");
	flame_amount_write(out, change, unit);
	if (figures[BASE] > 0)
		writer_printf(out, ", %+.1f%%", 100 * change / figures[BASE]);
	writer_str(out, is_judged && figures[SHIFT] == 0 ? ", within the noise)" : ")");
}

static bool is_reshaped(const struct flame_node *node)
{
	return node->mark == MARK_NOW_INLINED || node->mark == MARK_NO_LONGER_INLINED;
}

static void describe(const struct flame_picture *picture, const struct flame_node *node,
		     struct writer *out)
{
	const struct flame_diff *diff = to_differential(picture)->diff;

	if (!node->depth)
		writer_printf(out, "\n%s", diff->verdict);
	describe_change("total", node->total + TIME, picture->unit, node->depth, out);
	describe_change("self", node->self + TIME, picture->unit, true, out);
	if (is_reshaped(node) && is_empty(node->self + TIME) && is_empty(node->self + CALLS))
		writer_str(out, "\nself: counted in its caller");
	describe_change("called", node->self + CALLS, "time", true, out);
	describe_change("with callees", node->total + CALLS, "call", node->depth, out);
}

static void write_data(const struct flame_picture *picture, struct json *json)
{
	const struct differential *own = to_differential(picture);

	json_begin_object(json, "diff");
	json_string(json, "scope", own->diff->by_total ? "total" : "self");
	json_string(json, "measure", own->diff->by_calls ? "calls" : "time");
	json_string(json, "verdict", own->diff->verdict);
	json_begin_array(json, "shades");
	for (size_t i = 0; i < ARRAY_SIZE(shades); i++)
		flame_color_write(json, NULL, shades[i]);
	json_end_array(json);
	json_end_object(json);
}

static const struct flame_ops differential_ops = { fill, describe, write_data };

static void set_figures(double *figures, double base, double new, bool is_noise)
{
	figures[WIDTH] = fmax(fmax(base, new), 0);
	figures[BASE] = base;
	figures[NEW] = new;
	figures[SHIFT] = is_noise ? 0 : new - base;
}

/* Adds each node's totals to its parent's. @sums has a row for each depth, and one more. */
static void sum_totals(struct flame_node *nodes, size_t count, double (*sums)[NR_VALUES])
{
	while (count--) {
		struct flame_node *node = &nodes[count];

		for (unsigned int value = 0; value < NR_VALUES; value++) {
			node->total[value] = node->self[value] + sums[node->depth + 1][value];
			sums[node->depth + 1][value] = 0;
			sums[node->depth][value] += node->total[value];
		}
	}
}

/* Makes sure that each function whose inlining changed has a frame that is wide enough to be drawn. */
static int widen_reshaped(struct flame_node *nodes, size_t count, unsigned int width)
{
	struct map widest __cleanup(map_clear) = {};
	double least;

	for (struct flame_node *node = nodes; node < nodes + count; node++) {
		const struct flame_node *rival = map_get(&widest, map_key(node->function), 0);

		if (is_reshaped(node) && (!rival || node->total[width] > rival->total[width]) &&
		    map_put(&widest, map_key(node->function), 0, node))
			return -ENOMEM;
	}
	least = nodes->total[width] *
		fmin(MARKED_WIDTH, ALL_MARKED_WIDTH / (double)(widest.count + 1));
	map_for_each(entry, &widest) {
		struct flame_node *node = entry->value;

		node->self[width] += fmax(least - node->total[width], 0);
	}
	return 0;
}

/* Many small changes can add up to a real one, so the shift of a total is not the sum of shifts. */
static void shift_totals(struct flame_node *nodes, const struct flame_diff *diff)
{
	double *top = nodes->total + compared(diff), most = fmax(fabs(top[NEW] - top[BASE]), 0.001);

	for (size_t i = 1; i <= diff->nr_nodes; i++) {
		double *figures = nodes[i].total + compared(diff);

		figures[SHIFT] = diff->nodes[i - 1].total_changed ? figures[NEW] - figures[BASE] :
								    0;
		most = fmax(most, fabs(figures[SHIFT]));
	}
	top[SHIFT] = diff->direction * most;
}

/* The result has one node more than @diff: the one that spans the picture. */
static struct flame_node *make_nodes(const struct flame_diff *diff)
{
	struct flame_node *nodes __cleanup(memory_release) = calloc(diff->nr_nodes + 1,
								    sizeof(*nodes));
	double(*sums)[NR_VALUES] __cleanup(memory_release) = calloc(diff->nr_nodes + 2,
								    sizeof(*sums));
	const struct function *all = function_named("all");

	if (!nodes || !sums || !all)
		return NULL;
	nodes[0] = (struct flame_node){ .function = all, .kind = FRAME_MARKER };
	for (size_t i = 1; i <= diff->nr_nodes; i++) {
		const struct flame_diff_node *from = &diff->nodes[i - 1];

		nodes[i] = (struct flame_node){ .function = from->function,
						.depth = from->depth + 1,
						.kind = from->kind,
						.mark = from->mark };
		set_figures(nodes[i].self + CALLS, from->base.calls, from->new.calls, false);
		set_figures(nodes[i].self + compared(diff), from->base.self, from->new.self,
			    from->within_noise);
	}
	sum_totals(nodes, diff->nr_nodes + 1, sums);
	if (widen_reshaped(nodes, diff->nr_nodes + 1, compared(diff) + WIDTH))
		return NULL;
	sum_totals(nodes, diff->nr_nodes + 1, sums);
	shift_totals(nodes, diff);
	return take(nodes);
}

static double share_of_width(const struct flame_node *node, const struct flame_node *top,
			     unsigned int measure)
{
	double whole = top->total[measure + WIDTH];

	return whole > 0 ? node->total[measure + WIDTH] / whole : 0;
}

static int add_nodes(struct differential *own)
{
	struct flame_node *nodes __cleanup(memory_release) = make_nodes(own->diff);
	int err = nodes ? 0 : -ENOMEM;

	for (size_t i = 0; !err && i <= own->diff->nr_nodes; i++) {
		struct flame_node *node = &nodes[i];

		node->importance = fmax(share_of_width(node, nodes, TIME),
					share_of_width(node, nodes, CALLS));
		for (unsigned int value = 0; value < NR_VALUES; value++) {
			own->most_self[value] = fmax(own->most_self[value],
						     fabs(node->self[value]));
			own->most_total[value] = fmax(own->most_total[value],
						      fabs(node->total[value]));
		}
		err = flame_add(&own->picture, node);
	}
	return err;
}

static void make_legends(struct flame_picture *picture)
{
	static const struct flame_legend legends[] = {
		{ "self time", "As wide as the larger side. Self:" },
		{ "total time", "As wide as the larger side. Total:" },
		{ "self calls", "As wide as the larger side. Own calls:" },
		{ "total calls", "As wide as the larger side. Calls with callees:" },
	};
	static const char *const labels[][5] = {
		{ "faster", "a little faster", "about the same", "a little slower", "slower" },
		{ "fewer", "a few less", "about the same", "a few more", "more" },
	};

	picture->nr_legends = ARRAY_SIZE(legends);
	for (size_t i = 0; i < ARRAY_SIZE(legends); i++) {
		picture->legends[i] = legends[i];
		for (size_t step = 0; step < ARRAY_SIZE(labels[0]); step++)
			flame_legend_add(&picture->legends[i], shades[2 * step],
					 labels[i / 2][step]);
	}
}

int flame_diff_write(struct writer *out, const struct flame_diff *diff)
{
	const struct flame_page page = {
		.title = diff->title ?: "What changed from base to new",
		.subtitle = diff->subtitle,
		.warnings = diff->warnings,
		.min_width = -1,
	};
	struct differential own = {
		.picture = {
			.ops = &differential_ops,
			.page = &page,
			.source_names = true,
			.unit = diff->samples ? "sample" : "ns",
			.nr_values = NR_VALUES,
			.width_value = compared(diff) + WIDTH,
			.first_legend = 2 * diff->by_calls + diff->by_total,
		},
		.diff = diff,
	};
	int err;

	make_legends(&own.picture);
	err = add_nodes(&own) ?: flame_picture_write(out, &own.picture);
	flame_picture_clear(&own.picture);
	return err;
}
