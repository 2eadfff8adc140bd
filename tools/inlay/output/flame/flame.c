// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame/flame.h"

#include "analysis/profile/reverse.h"
#include "output/flame/palette.h"
#include "output/flame/svg.h"

/* The values of a node. Of the calls, only a node's own are used. */
enum {
	WEIGHT,
	CALLS,
	NR_VALUES
};

struct plain {
	struct flame_picture picture;
	const struct tree *tree;
	const struct palette *palette;
	bool reverse;
};

static const struct plain *to_plain(const struct flame_picture *picture)
{
	return container_of(picture, const struct plain, picture);
}

static const struct paint *paint_of(const struct flame_picture *picture,
				    const struct flame_node *node)
{
	return palette_get(to_plain(picture)->palette, node->function, node->kind);
}

static uint32_t fill(const struct flame_picture *picture, const struct flame_node *node)
{
	return paint_of(picture, node)->colors[picture->first_legend];
}

static void describe_weight(const struct flame_picture *picture, const char *label, double weight,
			    struct writer *out)
{
	writer_printf(out, "\n%s ", label);
	flame_amount_write(out, weight, picture->unit);
	if (to_plain(picture)->tree->config.weight == WEIGHT_TIME && weight >= 1000) {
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
	bool is_sum = to_plain(picture)->tree->config.weight == WEIGHT_TIME &&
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

	frame->importance = (double)total / (double)tree_total(tree, tree->top);
	frame->inferred = frame->kind == FRAME_INLINE && (flags & FRAME_INFERRED);
	frame->self[WEIGHT] = (double)self / (double)tree->scale;
	frame->total[WEIGHT] = (double)total / (double)tree->scale;
	return flame_add(&plain->picture, frame);
}

static int add_nodes(struct plain *plain)
{
	const struct tree *tree = plain->tree;
	struct flame_node frame = {};
	int err = 0;

	for (size_t i = 0; !err && i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree_node_in_turn(tree, i);

		frame.function = node->function;
		frame.depth = node->depth;
		frame.kind = node->kind;
		frame.self[CALLS] = (double)node->calls;
		err = add_frame(plain, &frame, node->flags, tree_self(tree, node),
				tree_total(tree, node));
	}
	return err;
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
	if (asked == COLOR_BY_ORIGIN || (asked == COLOR_BY_AUTO && palette_knows_origins(palette)))
		return PALETTE_ORIGIN;
	return PALETTE_FUNCTION;
}

int flame_write(struct writer *out, const struct tree *tree, const struct flame_config *config)
{
	static const char *const units[] = {
		[WEIGHT_TIME] = "ns",
		[WEIGHT_CALLS] = "call",
		[WEIGHT_SAMPLES] = "sample",
	};
	struct palette *palette __cleanup(palette_release) = NULL;
	struct plain plain = {
		.picture = {
			.ops = &plain_ops,
			.page = &config->page,
			.unit = units[tree->config.weight],
			.nr_values = NR_VALUES,
			.width_value = WEIGHT,
			.nr_legends = NR_PALETTE_COLORINGS,
		},
		.tree = tree,
		.reverse = config->reverse,
	};
	int err = palette_new(tree, plain.picture.legends, &palette);

	if (err)
		return err;

	plain.palette = palette;
	plain.picture.first_legend = choose_coloring(config->coloring, palette);
	if (config->reverse)
		err = tree_walk_reversed(tree, add_reversed, &plain, &plain.picture.nr_omitted);
	else
		err = add_nodes(&plain);
	if (!err)
		err = flame_picture_write(out, &plain.picture);
	flame_picture_clear(&plain.picture);
	return err;
}
