// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame/flame.h"

#include <errno.h>

#include "analysis/profile/reverse.h"
#include "output/flame/palette.h"
#include "output/flame/svg.h"
#include "util/text/units.h"

#define SEPARATOR " · "

/* The values of a node. Of the calls, only a node's own are used. */
enum {
	WEIGHT,
	CALLS,
	NR_VALUES
};

struct plain {
	struct flame_picture picture;
	const struct tree *tree;
	struct flame_page page;
	struct palette palette;
	bool reverse;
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
	return paint_of(picture, node)->colors[picture->first_legend];
}

static void describe_weight(const struct flame_picture *picture, const char *label, double weight,
			    struct writer *out)
{
	writer_printf(out, "\n%s ", label);
	flame_amount_write(out, weight, flame_unit(&picture->metric));
	if (picture->metric.unit == UNIT_NS && weight >= 1000) {
		writer_str(out, " (");
		flame_number_write(out, weight);
		writer_str(out, " ns)");
	}
	writer_printf(out, ", %.2f%%", 100 * weight / picture->nodes[0].total[WEIGHT]);
}

static void describe(const struct flame_picture *picture, const struct flame_node *node,
		     struct writer *out)
{
	double everywhere = paint_of(picture, node)->self_share;
	bool is_sum = picture->metric.unit == UNIT_NS && !picture->metric.sampled &&
		      (node->kind == FRAME_INLINE || node->kind == FRAME_UNTRACED);

	describe_weight(picture, is_sum ? "total: at least" : "total:", node->total[WEIGHT], out);
	if (node->kind == FRAME_MARKER)
		return;
	if (!to_plain(picture)->reverse && is_sum)
		writer_str(out, "\nself: not measured");
	else if (!to_plain(picture)->reverse)
		describe_weight(picture, "self:", node->self[WEIGHT], out);
	if (everywhere > 0)
		writer_printf(out, "\nself in all stacks: %.2f%%", 100 * everywhere);
	if (node->self[CALLS] > 0) {
		writer_str(out, "\ncalls: ");
		flame_number_write(out, node->self[CALLS]);
	}
}

static void write_data(const struct flame_picture *picture, struct json *json)
{
	json_begin_object(json, "plain");
	json_string(json, "coloring", picture->legends[picture->first_legend].name);
	json_bool(json, "reverse", to_plain(picture)->reverse);
	json_end_object(json);
}

static void write_function(const struct flame_picture *picture, const struct flame_node *node,
			   struct json *json)
{
	const struct paint *paint = paint_of(picture, node);

	json_begin_array(json, "colors");
	for (size_t i = 0; i < ARRAY_SIZE(paint->colors); i++)
		flame_color_write(json, NULL, paint->colors[i]);
	json_end_array(json);
	if (paint->self_share > 0) {
		json_member(json, "share");
		writer_printf(json->out, "%.6g", paint->self_share);
	}
}

static const struct flame_ops plain_ops = { fill, describe, write_data, write_function };

/* @frame lacks only what follows from its weights. */
static int add_frame(struct plain *plain, struct flame_node *frame, unsigned int flags,
		     int64_t self, int64_t total)
{
	const struct tree *tree = plain->tree;

	frame->importance = (double)total / (double)tree_weight(tree, tree->top).total;
	frame->inferred = frame->kind == FRAME_INLINE && (flags & FRAME_INFERRED);
	frame->self[WEIGHT] = (double)self / (double)tree->scale;
	frame->total[WEIGHT] = (double)total / (double)tree->scale;
	return flame_add(&plain->picture, frame);
}

static int add_nodes(struct plain *plain)
{
	struct flame_node frame = {};

	for (size_t i = 0; i < plain->tree->nr_nodes; i++) {
		const struct tree_node *node = plain->tree->nodes[i];
		struct metric_value weight = tree_weight(plain->tree, node);

		frame.function = node->function;
		frame.depth = node->depth;
		frame.kind = node->kind;
		frame.self[CALLS] = (double)node->nr_frames;
		if (add_frame(plain, &frame, node->flags, weight.self, weight.total))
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
				    .self[CALLS] = (double)node->calls };
	int err = add_frame(plain, &frame, node->flags, node->self, node->total);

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
	if (plain->reverse)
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
			.nr_values = NR_VALUES,
			.width_value = WEIGHT,
			.nr_legends = NR_PALETTE_COLORINGS,
		},
		.tree = tree,
		.page = config->page,
		.reverse = config->reverse,
	};
	int err;

	/* Calls without an exit are only in the subtitle: every task that ends leaves some. */
	if (write_subtitle(&subtitle, &plain, run) ||
	    provenance_faults(run, false, &plain.page.warnings) ||
	    palette_fill(&plain.palette, tree, plain.picture.legends))
		return -ENOMEM;
	plain.page.title = plain.page.title ?: default_title(&plain.picture.metric, run);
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
