/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a flame graph's picture as SVG, and the parts that its kinds use for that. */
#ifndef INLAY_OUTPUT_FLAME_SVG_H
#define INLAY_OUTPUT_FLAME_SVG_H

#include "output/flame/picture.h"

/* In pixels. The script reads them from the data. */
#define FLAME_ROW 17
#define FLAME_PADDING 3 /* before a label */
#define FLAME_CHARACTER 6.65 /* in the monospace font that viewer/style.css sets */
#define FLAME_THINNEST 0.3 /* drawn without zooming, unless --min-width says otherwise */
#define FLAME_PATTERNED 2 /* a thinner frame has no room for a pattern */

/* For frames that are no functions, or of which nothing is known. */
#define FLAME_GRAY 0xdcdfe4

/* By enum stack_mark. */
extern const struct flame_mark_name {
	const char *sign, *words;
} flame_marks[MARK_NO_LONGER_INLINED + 1];

static inline double flame_thinnest(const struct flame_page *page)
{
	return page->min_width < 0 ? FLAME_THINNEST : page->min_width;
}

static inline const char *flame_name(const struct flame_picture *picture,
				     const struct flame_node *node)
{
	bool is_function = node->kind != FRAME_MARKER;

	return picture->source_names && is_function ? node->function->source_name :
						      node->function->name;
}

/* Those that return int give 0 or -ENOMEM. This one needs at least the frame of depth 0. */
int flame_svg_write(struct writer *out, struct flame_picture *picture);
/* The title, the notes and the legends. Returns their height. */
unsigned int flame_header_write(struct writer *out, const struct flame_picture *picture);
int flame_data_write(struct writer *out, const struct flame_picture *picture);

/* A frame's box, with the pattern of its kind. */
void flame_box_write(struct writer *out, const struct flame_node *node, uint32_t color, double x,
		     unsigned int y, double width);
void flame_color_write(struct json *json, const char *key, uint32_t color);
void flame_value_write(struct json *json, double value);

/* How many bytes of @text fit in @columns of a monospace font. Sets *@used to their columns. */
size_t flame_fit(const char *text, size_t columns, size_t *used);
/* "ns", "sample", "call" or "event". */
const char *flame_unit(const struct metric *metric);
/* "1,234.5": with at most three decimals. */
void flame_number_write(struct writer *out, double value);
/* "12.34%". A tiny @share gets more decimals, so that only 0 reads as zero. */
void flame_percent_write(struct writer *out, double share);
/* "1.23 ms", or for another @unit than "ns", "1,234 calls". */
void flame_amount_write(struct writer *out, double value, const char *unit);

#endif
