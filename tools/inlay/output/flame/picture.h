/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the plain and the differential flame graph have in common. The SVG holds the frames twice:
 * drawn, for viewers that run no scripts, and as data, from which the viewer draws them anew.
 */
#ifndef INLAY_OUTPUT_FLAME_PICTURE_H
#define INLAY_OUTPUT_FLAME_PICTURE_H

#include "analysis/diff/comparison.h"
#include "util/text/json.h"

#define FLAME_DEFAULT_WIDTH 1200
#define FLAME_MARGIN 12
/* Without --min-width. Larger pictures are slow to open. */
#define FLAME_MAX_FRAMES 40000
#define FLAME_MAX_VALUES (MAX_METRICS + 1)
#define FLAME_MAX_SWATCHES 16

struct flame_page {
	const char *title;
	const char *subtitle; /* may be NULL */
	struct strlist warnings;
	uint64_t width; /* pixels; 0 for the default, which follows a browser's window */
	double min_width; /* pixels; negative to keep as many frames as fit in a small file */
	bool inverted;
};

struct flame_node {
	const struct function *function;
	double importance; /* its largest share of the width; not above its parent's */
	uint32_t depth; /* 0 for the one frame that spans the picture */
	uint8_t kind; /* enum frame_kind */
	uint8_t mark; /* enum stack_mark */
	bool inferred;
	/* Figures that add up when frames merge. Their meaning is the picture's own. */
	double self[FLAME_MAX_VALUES], total[FLAME_MAX_VALUES];
};

/* The key to one colouring. Colours are 0xRRGGBB. */
struct flame_legend {
	const char *name; /* as the viewer knows it */
	const char *caption;
	struct flame_swatch {
		uint32_t color;
		const char *label;
	} swatches[FLAME_MAX_SWATCHES];
	size_t nr_swatches;
};

struct flame_picture;

/* viewer/modes.js has a twin of fill() and of describe() for each kind of picture. */
struct flame_ops {
	uint32_t (*fill)(const struct flame_picture *picture, const struct flame_node *node);
	/* The figures in a tooltip, a newline before each. */
	void (*describe)(const struct flame_picture *picture, const struct flame_node *node,
			 struct writer *out);
	/* Add members for the script: to the whole, and optionally to each function. */
	void (*write_data)(const struct flame_picture *picture, struct json *json);
	void (*write_function)(const struct flame_picture *picture, const struct flame_node *node,
			       struct json *json);
};

struct flame_picture {
	const struct flame_ops *ops;
	const struct flame_page *page;
	bool source_names; /* show functions without their clone suffixes */
	struct metric metric;
	unsigned int nr_values;
	unsigned int width_value; /* the total that gives a frame its width */
	struct flame_legend legends[4];
	size_t nr_legends, first_legend;

	/* Filled by flame_add(). The owner of the picture frees the nodes. */
	struct flame_node *nodes;
	size_t nr_nodes, capacity;
	size_t nr_omitted;
	double cutoff; /* no omitted frame was more important */
};

/* Copies @node, the next in depth-first order. A crowded picture omits its least important frames. */
int flame_add(struct flame_picture *picture, const struct flame_node *node);
/* Whether a frame as important as @node may still be kept. */
bool flame_wants(const struct flame_picture *picture, const struct flame_node *node);
/* Omits all but the @count most important frames. Returns 0 or -ENOMEM. */
int flame_keep_only(struct flame_picture *picture, size_t count);

static inline unsigned int flame_width(const struct flame_page *page)
{
	return page->width ?: FLAME_DEFAULT_WIDTH;
}

/* The width of the widest frame. */
static inline unsigned int flame_span(const struct flame_page *page)
{
	return flame_width(page) - 2 * FLAME_MARGIN;
}

static inline void flame_legend_add(struct flame_legend *legend, uint32_t color, const char *label)
{
	legend->swatches[legend->nr_swatches++] = (struct flame_swatch){ color, label };
}

#endif
