// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame/palette.h"

#include <errno.h>

#include "analysis/profile/cache_levels.h"
#include "output/flame/svg.h"
#include "trace/origin.h"
#include "util/containers/intern.h"

/* A common subsystem has the same colour in every picture. Others borrow those not in use. */
static const struct flame_swatch origin_colors[] = {
	{ 0x8ed1a0, "fs" },
	{ 0xffb774, "mm" },
	{ 0x8fbff2, "kernel" },
	{ 0xf3dc7c, "include" },
	{ 0xf59e96, "arch" },
	{ 0xc6aef0, "kernel/sched" },
	{ 0x7fd8d4, "net/core" },
	{ 0xf5b3d6, "net/ipv4" },
	{ 0xc5de78, "lib" },
	{ 0xd3b594, "kernel/rcu" },
	{ 0xb9e2f8, "kernel/locking" },
	{ 0xa5a9e8, "block" },
};

/* Each is for half the self weight of the one before. */
static const struct flame_swatch heat_colors[] = {
	{ 0xf0645a, "16% or more" }, { 0xf98b54, "8%" }, { 0xfdb25f, "4%" },
	{ 0xfed680, "2%" },	     { 0xfeeaa8, "1%" }, { 0xf1ecdc, "less" },
};
#define HOTTEST_SHARE 0.16

struct origin_color {
	const char *name;
	double area; /* of its frames */
	uint32_t color;
};

struct palette_entry {
	struct paint paint;
	struct origin_color *origin; /* NULL for a marker */
	uint32_t name_color;
	struct paint *sums; /* its own paint, or that of another copy of an inlined function */
};

/* Warm colours, from a hash that must never change: it keeps a function's colour for good. */
static uint32_t color_of_name(const char *name)
{
	uint32_t hash = 2166136261;

	for (; *name; name++)
		hash = (hash ^ (unsigned char)*name) * 16777619;
	return (240 + (hash >> 24) % 16) << 16 | (135 + (hash >> 8) % 90) << 8 | (85 + hash % 55);
}

static uint32_t color_of_share(double share)
{
	size_t step = 0;

	while (step < ARRAY_SIZE(heat_colors) - 1 && share * BIT(step) < HOTTEST_SHARE)
		step++;
	return heat_colors[step].color;
}

static struct palette_entry *find_entry(struct palette *palette, const struct function *function,
					enum frame_kind kind)
{
	return map_get_or_new(&palette->entries, map_key(function), kind, &palette->arena,
			      sizeof(struct palette_entry));
}

/* As in the flat profile, the copies of an inlined function are one, whichever modules hold them. */
static struct paint *find_sums(struct palette *palette, const struct tree_node *node)
{
	const struct function *function = node->function;
	struct function key = *function;
	struct palette_entry *entry;

	if (node->kind == FRAME_INLINE && key.module) {
		key.module = NULL;
		function = function_get(&key);
	}
	entry = function ? find_entry(palette, function, node->kind) : NULL;
	return entry ? &entry->paint : NULL;
}

static struct palette_entry *get_entry(struct palette *palette, const struct tree_node *node)
{
	struct palette_entry *entry = find_entry(palette, node->function, node->kind);
	const char *name;

	if (!entry || entry->origin || node->kind == FRAME_MARKER)
		return entry;
	name = function_origin(node->function);
	entry->origin = map_get_or_new(&palette->origins, map_key(name), 0, &palette->arena,
				       sizeof(*entry->origin));
	entry->sums = find_sums(palette, node);
	if (!name || !entry->origin || !entry->sums)
		return NULL;
	*entry->origin = (struct origin_color){ name, entry->origin->area, FLAME_GRAY };
	entry->name_color = color_of_name(node->function->source_name);
	return entry;
}

static int add_node(struct palette *palette, const struct tree *tree, const struct tree_node *node)
{
	struct palette_entry *entry = get_entry(palette, node);
	struct palette_entry *host = get_entry(palette, tree_host(node));

	if (!entry || !host)
		return -ENOMEM;
	if (!entry->origin)
		return 0;
	entry->origin->area += (double)tree_weight(tree, node).total;
	for (unsigned int heat = 0; heat < palette->nr_heats; heat++) {
		int64_t self = node->values[palette->heats[heat].metric].self;

		entry->sums->self[heat][INLINED_SHOWN] += self;
		if (host->origin)
			host->sums->self[heat][INLINED_HIDDEN] += self;
	}
	return 0;
}

static int order_origins(const void *left, const void *right)
{
	const struct origin_color *a = *(struct origin_color *const *)left,
				  *b = *(struct origin_color *const *)right;

	return compare(b->area, a->area) ?: strcmp(a->name, b->name);
}

/* There are enough colours for @count origins. */
static void assign_colors(struct origin_color **origins, size_t count)
{
	bool taken[ARRAY_SIZE(origin_colors)] = {};
	size_t spare = 0;

	for (size_t i = 0; i < count; i++) {
		for (size_t slot = 0; slot < ARRAY_SIZE(origin_colors); slot++) {
			if (!strcmp(origins[i]->name, origin_colors[slot].label)) {
				origins[i]->color = origin_colors[slot].color;
				taken[slot] = true;
			}
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (origins[i]->color != FLAME_GRAY)
			continue;
		while (taken[spare])
			spare++;
		origins[i]->color = origin_colors[spare++].color;
	}
}

/* The origins that cover most of the picture get a colour. */
static int color_origins(struct palette *palette, struct flame_legend *legend)
{
	struct origin_color **known __cleanup(memory_release) = calloc(palette->origins.count + 1,
								       sizeof(*known));
	size_t count = 0;

	if (!known)
		return -ENOMEM;
	map_for_each(slot, &palette->origins) {
		struct origin_color *origin = slot->value;

		if (origin->area > 0 && strcmp(origin->name, ORIGIN_UNKNOWN) != 0)
			known[count++] = origin;
	}
	array_sort(known, count, sizeof(*known), order_origins);
	count = min(count, ARRAY_SIZE(origin_colors));
	assign_colors(known, count);
	palette->knows_origins = count;

	*legend = (struct flame_legend){ "origin", "Origin:" };
	for (size_t i = 0; i < count; i++)
		flame_legend_add(legend, known[i]->color, known[i]->name);
	if (count < palette->origins.count)
		flame_legend_add(legend, FLAME_GRAY, count ? "other" : ORIGIN_UNKNOWN);
	return 0;
}

static uint32_t choose_color(const struct palette *palette, const struct tree *tree,
			     const struct palette_entry *entry, enum palette_coloring coloring,
			     enum inlined_frames state)
{
	unsigned int heat = coloring - PALETTE_BOTTLENECK;

	if (!entry->origin)
		return FLAME_GRAY;
	if (coloring < PALETTE_BOTTLENECK)
		return coloring == PALETTE_ORIGIN ? entry->origin->color : entry->name_color;
	return color_of_share((double)entry->paint.self[heat][state] /
			      (double)tree->top->values[palette->heats[heat].metric].total);
}

static void finish_paint(const struct palette *palette, const struct tree *tree,
			 struct palette_entry *entry)
{
	struct paint *paint = &entry->paint;

	if (entry->sums)
		memmove(paint->self, entry->sums->self, sizeof(paint->self));
	for (unsigned int coloring = 0; coloring < palette_nr_colorings(palette); coloring++) {
		for (unsigned int state = 0; state < NR_INLINED_STATES; state++)
			paint->colors[coloring][state] = choose_color(palette, tree, entry,
								      coloring, state);
	}
}

static int add_heat(struct palette *palette, const struct tree *tree, unsigned int place,
		    struct flame_legend *legends)
{
	struct flame_legend *legend = &legends[palette_nr_colorings(palette)];
	const struct metric *metric = &tree->metrics.items[place];
	const char *label = metric->unit == UNIT_CALLS ? "calls in all stacks:" :
							 "self in all stacks:";

	if (place != tree->metrics.weight)
		label = intern_printf("own %s in all stacks:", metric->name);
	*legend = (struct flame_legend){
		palette->nr_heats ? "weight" : "bottleneck",
		intern_printf("The function's own share of the %s, in all stacks:", metric->name),
	};
	for (size_t i = 0; i < ARRAY_SIZE(heat_colors); i++)
		flame_legend_add(legend, heat_colors[i].color, heat_colors[i].label);
	palette->heats[palette->nr_heats++] = (struct palette_heat){ place, label };
	return label && legend->caption ? 0 : -ENOMEM;
}

int palette_fill(struct palette *palette, const struct tree *tree,
		 struct flame_legend legends[MAX_PALETTE_COLORINGS])
{
	int misses = cache_find_misses(&tree->metrics, tree->top->values);
	int err = 0;

	legends[PALETTE_FUNCTION] =
		(struct flame_legend){ "function", "Each function has a colour of its own." };
	if (misses >= 0 && misses != (int)tree->metrics.weight)
		err = add_heat(palette, tree, misses, legends);
	err = err ?: add_heat(palette, tree, tree->metrics.weight, legends);
	for (size_t i = 0; !err && i < tree->nr_nodes; i++)
		err = add_node(palette, tree, tree->nodes[i]);
	if (err || color_origins(palette, &legends[PALETTE_ORIGIN]))
		return -ENOMEM;
	map_for_each(slot, &palette->entries)
		finish_paint(palette, tree, slot->value);
	return 0;
}

void palette_clear(struct palette *palette)
{
	map_clear(&palette->entries);
	map_clear(&palette->origins);
	arena_clear(&palette->arena);
}

const struct paint *palette_get(const struct palette *palette, const struct function *function,
				enum frame_kind kind)
{
	const struct palette_entry *entry = map_get(&palette->entries, map_key(function), kind);

	return &entry->paint;
}
