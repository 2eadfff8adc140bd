// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as a differential flame graph. */
#include <errno.h>
#include <math.h>

#include "output/diff/diff.h"
#include "output/diff/words.h"
#include "output/flame/svg.h"
#include "util/containers/intern.h"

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
	const struct result *result;
	const char *headline;
	bool by_total; /* how it is coloured at first; else by self */
	unsigned int compared; /* TIME or CALLS */
	/* The largest change of any frame, by self and by total. */
	double most_self[NR_VALUES], most_total[NR_VALUES];
};

static const struct differential *to_differential(const struct flame_picture *picture)
{
	return container_of(picture, const struct differential, picture);
}

static uint32_t fill(const struct flame_picture *picture, const struct flame_node *node)
{
	const struct differential *own = to_differential(picture);
	unsigned int value = own->compared + SHIFT;
	double shift = own->by_total ? node->total[value] : node->self[value];
	double limit = own->by_total ? own->most_total[value] : own->most_self[value];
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

static bool has_other_inlining(const struct flame_node *node)
{
	return node->mark == MARK_NOW_INLINED || node->mark == MARK_NO_LONGER_INLINED;
}

static void describe(const struct flame_picture *picture, const struct flame_node *node,
		     struct writer *out)
{
	const char *unit = flame_unit(&picture->metric);

	if (!node->depth)
		writer_printf(out, "\n%s", to_differential(picture)->headline);
	describe_change("total", node->total + TIME, unit, node->depth, out);
	describe_change("self", node->self + TIME, unit, true, out);
	if (has_other_inlining(node) && is_empty(node->self + TIME) && is_empty(node->self + CALLS))
		writer_str(out, "\nself: counted in its caller");
	describe_change("called", node->self + CALLS, "time", true, out);
	describe_change("with callees", node->total + CALLS, "call", node->depth, out);
}

static void write_data(const struct flame_picture *picture, struct json *json)
{
	const struct differential *own = to_differential(picture);

	json_begin_object(json, "diff");
	json_string(json, "scope", own->by_total ? "total" : "self");
	json_string(json, "measure", own->compared == CALLS ? "calls" : "time");
	json_string(json, "verdict", own->headline);
	json_begin_array(json, "shades");
	for (size_t i = 0; i < ARRAY_SIZE(shades); i++)
		flame_color_write(json, NULL, shades[i]);
	json_end_array(json);
	json_end_object(json);
}

static const struct flame_ops differential_ops = { fill, describe, write_data };

static void set_figures(double *figures, const double values[NR_SIDES], bool changed)
{
	figures[WIDTH] = fmax(fmax(values[SIDE_BASE], values[SIDE_NEW]), 0);
	figures[BASE] = values[SIDE_BASE];
	figures[NEW] = values[SIDE_NEW];
	figures[SHIFT] = changed ? values[SIDE_NEW] - values[SIDE_BASE] : 0;
}

static void sum_totals(struct flame_node *nodes, const struct stack_match *match)
{
	for (size_t i = 0; i < match->nr_nodes; i++)
		memset(nodes[i].total, 0, sizeof(nodes[i].total));
	for (size_t i = match->nr_nodes; i--;) {
		for (unsigned int value = 0; value < NR_VALUES; value++) {
			nodes[i].total[value] += nodes[i].self[value];
			if (i)
				nodes[match->nodes[i]->parent->id].total[value] +=
					nodes[i].total[value];
		}
	}
}

/* Makes sure that each function whose inlining changed has a frame that is wide enough to be drawn. */
static int widen_marked(struct flame_node *nodes, size_t count, unsigned int width)
{
	struct map widest __cleanup(map_clear) = {};
	double least;

	for (struct flame_node *node = nodes; node < nodes + count; node++) {
		const struct flame_node *rival = map_get(&widest, map_key(node->function), 0);

		if (has_other_inlining(node) &&
		    (!rival || node->total[width] > rival->total[width]) &&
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
static void shift_totals(struct flame_node *nodes, const struct differential *own)
{
	const struct comparison *comparison = &own->result->comparison;
	double *top = nodes->total + own->compared, most = fmax(fabs(top[NEW] - top[BASE]), 0.001);
	enum diff_verdict verdict = own->result->verdict;

	for (size_t i = 1; i < comparison->match.nr_nodes; i++) {
		double *figures = nodes[i].total + own->compared;

		figures[SHIFT] = comparison->stacks[i].total_changed ?
					 figures[NEW] - figures[BASE] :
					 0;
		most = fmax(most, fabs(figures[SHIFT]));
	}
	/* The frame that spans the picture has the full colour of the verdict. */
	top[SHIFT] = ((verdict == VERDICT_REGRESSION) - (verdict == VERDICT_IMPROVEMENT)) * most;
}

static int fill_nodes(struct flame_node *nodes, const struct differential *own)
{
	const struct comparison *comparison = &own->result->comparison;
	const struct stack_match *match = &comparison->match;

	nodes[0] = (struct flame_node){ .function = function_named("all"), .kind = FRAME_MARKER };
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct stack_figures *stack = &comparison->stacks[i];

		nodes[i] = (struct flame_node){ .function = match->nodes[i]->identity->function,
						.depth = match->nodes[i]->depth,
						.kind = match_node_kind(match->nodes[i]),
						.mark = stack->mark };
		set_figures(nodes[i].self + CALLS, stack->calls, true);
		set_figures(nodes[i].self + own->compared, stack->self, stack->self_changed);
	}
	sum_totals(nodes, match);
	if (!nodes->function || widen_marked(nodes, match->nr_nodes, own->compared + WIDTH))
		return -ENOMEM;
	sum_totals(nodes, match);
	shift_totals(nodes, own);
	return 0;
}

static double share_of_width(const struct flame_node *node, const struct flame_node *top,
			     unsigned int measure)
{
	double whole = top->total[measure + WIDTH];

	return whole > 0 ? node->total[measure + WIDTH] / whole : 0;
}

static int add_nodes(struct differential *own)
{
	size_t count = own->result->comparison.match.nr_nodes;
	struct flame_node *nodes __cleanup(memory_release) = calloc(count, sizeof(*nodes));
	int err = nodes ? fill_nodes(nodes, own) : -ENOMEM;

	for (size_t i = 0; !err && i < count; i++) {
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

int diff_write_svg(struct writer *out, const struct result *result, bool by_total)
{
	struct metric metric = result->comparison.config.metric;
	bool by_calls = metric.unit == UNIT_CALLS;
	struct flame_page page = {
		.title = "What changed from base to new",
		.warnings = result->warnings,
		.min_width = -1,
	};
	struct differential own = {
		.picture = {
			.ops = &differential_ops,
			.page = &page,
			.source_names = true,
			.metric = by_calls ? METRIC_TIME : metric,
			.nr_values = NR_VALUES,
			.width_value = (by_calls ? CALLS : TIME) + WIDTH,
			.first_legend = 2 * by_calls + by_total,
		},
		.result = result,
		.headline = format_headline(result),
		.by_total = by_total,
		.compared = by_calls ? CALLS : TIME,
	};
	int err;

	if (own.headline)
		page.subtitle = intern_printf("%s against %s; %s", result->series[SIDE_NEW].path,
					      result->series[SIDE_BASE].path, own.headline);
	make_legends(&own.picture);
	err = page.subtitle ? add_nodes(&own) : -ENOMEM;
	if (!err)
		err = flame_svg_write(out, &own.picture);
	free(own.picture.nodes);
	return err;
}
