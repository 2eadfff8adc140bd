// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame/flame.h"

#include <errno.h>

#include "analysis/profile/reverse.h"
#include "output/flame/details.h"
#include "output/flame/svg.h"
#include "util/containers/intern.h"
#include "util/text/units.h"

#define SEPARATOR " · "

struct plain {
	struct flame_picture picture;
	const struct tree *tree;
	struct flame_page page;
	struct palette palette;
	struct flame_details details;
};

static void plain_clear(struct plain *plain)
{
	free(plain->picture.nodes);
	strlist_clear(&plain->page.warnings);
	palette_clear(&plain->palette);
}

static const struct plain *to_plain(const struct flame_picture *picture)
{
	return container_of(picture, const struct plain, picture);
}

static const struct paint *paint_of(const struct flame_picture *picture,
				    const struct flame_node *node)
{
	return palette_get(&to_plain(picture)->palette, node->function, node->kind);
}

static uint32_t fill(const struct flame_picture *picture, const struct flame_node *node)
{
	return paint_of(picture, node)->colors[picture->first_legend][INLINED_SHOWN];
}

static void describe(const struct flame_picture *picture, const struct flame_node *node,
		     struct writer *out)
{
	details_write(out, &to_plain(picture)->details, picture, node);
}

static void write_data(const struct flame_picture *picture, struct json *json)
{
	json_begin_object(json, "plain");
	json_string(json, "coloring", picture->legends[picture->first_legend].name);
	details_write_data(json, &to_plain(picture)->details);
	json_end_object(json);
}

static void write_paint(struct json *json, const struct plain *plain, const struct paint *paint,
			enum inlined_frames state)
{
	json_begin_array(json, "colors");
	for (size_t i = 0; i < palette_nr_colorings(&plain->palette); i++)
		flame_color_write(json, NULL, paint->colors[i][state]);
	json_end_array(json);
	json_begin_array(json, "self");
	for (size_t i = 0; i < plain->palette.nr_heats; i++)
		flame_value_write(json, (double)paint->self[i][state] / (double)plain->tree->scale);
	json_end_array(json);
}

static void write_function(const struct flame_picture *picture, const struct flame_node *node,
			   struct json *json)
{
	const struct paint *paint = paint_of(picture, node);
	bool is_host = false;

	write_paint(json, to_plain(picture), paint, INLINED_SHOWN);
	for (size_t i = 0; i < MAX_HEATS; i++)
		is_host |= paint->self[i][INLINED_HIDDEN] > paint->self[i][INLINED_SHOWN];
	if (is_host) {
		json_begin_object(json, "asHost");
		write_paint(json, to_plain(picture), paint, INLINED_HIDDEN);
		json_end_object(json);
	}
}

static const struct flame_ops plain_ops = { fill, describe, write_data, write_function };

/* @frame lacks only what follows from its flags and values. */
static int add_frame(struct plain *plain, struct flame_node *frame, unsigned int flags,
		     const struct metric_value *values)
{
	const struct tree *tree = plain->tree;

	frame->importance = (double)values[tree->metrics.weight].total /
			    (double)tree_weight(tree, tree->top).total;
	frame->inferred = frame->kind == FRAME_INLINE && (flags & FRAME_INFERRED);
	for_each_metric(i, &tree->metrics) {
		frame->self[PLAIN_METRICS + i] = (double)values[i].self / (double)tree->scale;
		frame->total[PLAIN_METRICS + i] = (double)values[i].total / (double)tree->scale;
	}
	return flame_add(&plain->picture, frame);
}

static int add_nodes(struct plain *plain)
{
	struct flame_node frame = {};

	for (size_t i = 0; i < plain->tree->nr_nodes; i++) {
		const struct tree_node *node = plain->tree->nodes[i];

		frame.function = node->function;
		frame.depth = node->depth;
		frame.kind = node->kind;
		frame.self[PLAIN_CALLS] = (double)node->nr_frames;
		if (add_frame(plain, &frame, node->flags, node->values))
			return -ENOMEM;
	}
	return 0;
}

static int add_reversed(const struct reversed_node *node, void *context)
{
	struct plain *plain = context;
	struct flame_node frame = { .function = node->function,
				    .depth = node->depth,
				    .kind = node->kind,
				    .self[PLAIN_CALLS] = (double)node->calls };
	int err = add_frame(plain, &frame, node->flags, node->values);

	if (err)
		return err;
	return flame_wants(&plain->picture, &frame) ? 0 : REVERSE_UNWANTED;
}

static enum palette_coloring choose_coloring(enum flame_coloring asked,
					     const struct palette *palette)
{
	if (asked == COLOR_BY_BOTTLENECK)
		return PALETTE_BOTTLENECK;
	if (asked == COLOR_BY_ORIGIN || (asked == COLOR_BY_AUTO && palette->knows_origins))
		return PALETTE_ORIGIN;
	return PALETTE_FUNCTION;
}

static const char *default_title(const struct metric *metric, const struct provenance *run)
{
	if (metric->unit == UNIT_EVENTS)
		return intern_printf("Kernel %s", metric->name);
	if (metric->unit == UNIT_NS)
		return run->sleep == SLEEP_ONLY ? "Kernel time off the CPU" : "Kernel time";
	return metric->unit == UNIT_CALLS ? "Kernel calls" : "Flame graph";
}

static int write_subtitle(struct writer *out, const struct plain *plain,
			  const struct provenance *run)
{
	struct strlist conditions __cleanup(strlist_clear) = {};
	const struct tree *tree = plain->tree;
	const struct metric *counted = &tree->metrics.items[0];
	bool timed = plain->picture.metric.unit == UNIT_NS;

	if (timed)
		writer_printf(out, "%s in ",
			      format_ns((double)tree_weight(tree, tree->top).total).text);
	if (plain->picture.metric.unit == UNIT_EVENTS) {
		flame_number_write(out, (double)tree_weight(tree, tree->top).total);
		writer_printf(out, " %s, beside ", plain->picture.metric.name);
	}
	flame_amount_write(out, (double)tree->top->values[0].total / (double)tree->scale,
			   counted->unit == UNIT_CALLS ? "traced call" : flame_unit(counted));

	if (provenance_conditions(run, timed, &conditions))
		return -ENOMEM;
	for (size_t i = 0; i < conditions.count; i++)
		writer_printf(out, SEPARATOR "%s", conditions.items[i]);
	if (timed && run->stats->nr_unfinished) {
		writer_str(out, SEPARATOR);
		flame_amount_write(out, (double)run->stats->nr_unfinished, "call");
		writer_str(out, " without an exit");
	}
	if (plain->details.reverse)
		writer_str(out, SEPARATOR "reversed: each frame is followed by its callers");
	return writer_string(out) ? 0 : -ENOMEM;
}

int flame_write(struct writer *out, const struct tree *tree, const struct flame_config *config,
		const struct provenance *run)
{
	struct writer subtitle __cleanup(writer_clear) = {};
	struct plain plain __cleanup(plain_clear) = {
		.picture = {
			.ops = &plain_ops,
			.page = &plain.page,
			.metric = *tree_weight_metric(tree),
			.nr_values = PLAIN_METRICS + tree->metrics.count,
			.width_value = PLAIN_METRICS + tree->metrics.weight,
		},
		.tree = tree,
		.page = config->page,
		.details = { tree, &plain.palette, cache_find_paths(&tree->metrics), config->reverse },
	};
	int err;

	/* Calls without an exit are only in the subtitle: every task that ends leaves some. */
	if (write_subtitle(&subtitle, &plain, run) ||
	    provenance_faults(run, false, &plain.page.warnings) ||
	    palette_fill(&plain.palette, tree, plain.picture.legends))
		return -ENOMEM;
	plain.page.title = plain.page.title ?: default_title(&plain.picture.metric, run);
	if (!plain.page.title)
		return -ENOMEM;
	plain.picture.nr_legends = palette_nr_colorings(&plain.palette);
	plain.page.subtitle = subtitle.data;
	plain.picture.first_legend = choose_coloring(config->coloring, &plain.palette);

	if (config->reverse)
		err = tree_walk_reversed(tree, add_reversed, &plain, &plain.picture.nr_omitted);
	else
		err = add_nodes(&plain);
	if (err)
		return err;
	return flame_svg_write(out, &plain.picture);
}
