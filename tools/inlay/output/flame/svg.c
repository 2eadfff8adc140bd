// SPDX-License-Identifier: GPL-2.0-only
/* The document, and the frames as they look without a script. */
#include "output/flame/svg.h"

#include <errno.h>

#include "util/text/escape.h"

#define MIN_LABEL_COLUMNS 3
/* Without --min-width. Mail and review tools refuse larger files. */
#define MAX_BYTES 4000000

static const unsigned char style[] = {
#include "viewer/style.inc"
};

static const unsigned char script[] = {
#include "viewer/script.inc"
};

/* Patterns mark the kinds of frames, whatever the colouring and for whoever cannot see it. */
static const char patterns[] =
	"<defs>\n"
	"<pattern id=\"inlined\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" "
	"patternTransform=\"rotate(45)\"><rect width=\"3\" height=\"6\"/></pattern>\n"
	"<pattern id=\"inferred\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" "
	"patternTransform=\"rotate(45)\"><path d=\"M0 0h6v2h-4v4h-2z\"/></pattern>\n"
	"<pattern id=\"untraced\" width=\"5\" height=\"5\" patternUnits=\"userSpaceOnUse\">"
	"<circle cx=\"2.5\" cy=\"2.5\" r=\"1.6\"/></pattern>\n"
	"</defs>\n";

const struct flame_mark_name flame_marks[] = {
	[MARK_NONE] = { "", "" },
	[MARK_NEW] = { "+", "new" },
	[MARK_REMOVED] = { "×", "removed" },
	[MARK_NOW_INLINED] = { "»", "now inlined" },
	[MARK_NO_LONGER_INLINED] = { "«", "no longer inlined" },
};

struct drawing {
	struct writer *out;
	const struct flame_picture *picture;
	struct writer *text; /* scratch space */
	double pixels; /* for a weight of 1 */
	unsigned int top, nr_rows;
};

static void write_rect(struct writer *out, double x, unsigned int y, double width)
{
	/* A gap between neighbours, but never one that hides a thin frame. */
	double gap = min(width / 4, 1.0);

	writer_printf(out, "<rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" ", x, y,
		      width - gap, FLAME_ROW - 1);
}

static const char *pattern_of(const struct flame_node *node)
{
	if (node->kind == FRAME_INLINE)
		return node->inferred ? "inferred" : "inlined";
	return node->kind == FRAME_UNTRACED ? "untraced" : NULL;
}

void flame_box_write(struct writer *out, const struct flame_node *node, uint32_t color, double x,
		     unsigned int y, double width)
{
	const char *pattern = pattern_of(node);

	write_rect(out, x, y, width);
	writer_printf(out, "fill=\"#%06x\"/>", color);
	if (pattern && width >= FLAME_PATTERNED) {
		write_rect(out, x, y, width);
		writer_printf(out, "fill=\"url(#%s)\"/>", pattern);
	}
}

/* Writes and empties the collected text. Its lines stay lines. */
static void flush_text(struct drawing *drawing)
{
	char *rest = writer_string(drawing->text) ? drawing->text->data : NULL;

	while (rest) {
		escape_xml(drawing->out, strsep(&rest, "\n"));
		if (rest)
			writer_char(drawing->out, '\n');
	}
	drawing->text->len = 0;
}

static void write_tooltip(struct drawing *drawing, const struct flame_node *node)
{
	const struct function *function = node->function;
	struct writer *out = drawing->out;

	writer_str(out, "<title>");
	escape_xml(out, flame_name(drawing->picture, node));
	if (function->module) {
		writer_str(out, " [");
		escape_xml(out, function->module);
		writer_char(out, ']');
	}
	if (node->kind != FRAME_MARKER) {
		writer_str(out, node->kind == FRAME_INLINE ? "\ninlined" : "\nnot inlined");
		writer_str(out, node->kind == FRAME_UNTRACED ? ", untraced" : "");
		writer_str(out, node->inferred ? ", inferred" : "");
	}
	if (node->mark)
		writer_printf(out, "\nchange: %s", flame_marks[node->mark].words);
	if (function->file) {
		writer_char(out, '\n');
		escape_xml(out, function->file);
		if (function->line)
			writer_printf(out, ":%lu", (unsigned long)function->line);
	}
	drawing->picture->ops->describe(drawing->picture, node, drawing->text);
	flush_text(drawing);
	writer_str(out, "</title>");
}

static void write_label(struct drawing *drawing, const struct flame_node *node, double x,
			unsigned int y, double width)
{
	const char *name = flame_name(drawing->picture, node);
	long columns = (long)((width - FLAME_PADDING - 1) / FLAME_CHARACTER);
	size_t len, used;

	if (columns < (node->mark ? 1 : MIN_LABEL_COLUMNS))
		return;
	writer_printf(drawing->out, "<text x=\"%.2f\" y=\"%u\">%s", x + FLAME_PADDING,
		      y + FLAME_ROW - 5, flame_marks[node->mark].sign);
	columns -= node->mark != MARK_NONE;

	len = flame_fit(name, columns, &used);
	if (name[len] && columns)
		len = flame_fit(name, columns - 1, &used);
	writer_bytes(drawing->text, name, len);
	escape_xml(drawing->out, writer_string(drawing->text) ?: "");
	drawing->text->len = 0;
	writer_str(drawing->out, name[len] && columns ? "…</text>" : "</text>");
}

static double width_of(const struct drawing *drawing, const struct flame_node *node)
{
	return node->total[drawing->picture->width_value] * drawing->pixels;
}

static bool is_drawn(const struct drawing *drawing, const struct flame_node *node)
{
	double width = width_of(drawing, node);

	return !node->depth || (width > 0 && width >= flame_thinnest(drawing->picture->page));
}

static void write_frame(struct drawing *drawing, const struct flame_node *node, double x)
{
	const struct flame_picture *picture = drawing->picture;
	unsigned int row = picture->page->inverted ? node->depth :
						     drawing->nr_rows - 1 - node->depth;
	unsigned int y = drawing->top + row * FLAME_ROW;
	double width = width_of(drawing, node);

	writer_printf(drawing->out, "<g class=\"frame%s%s\">",
		      node->kind == FRAME_INLINE ? " inlined" : "", node->mark ? " marked" : "");
	write_tooltip(drawing, node);
	flame_box_write(drawing->out, node, picture->ops->fill(picture, node), x, y, width);
	write_label(drawing, node, x, y, width);
	writer_str(drawing->out, "</g>\n");
}

static int write_frames(struct drawing *drawing)
{
	const struct flame_picture *picture = drawing->picture;
	/* Where the next frame of each row starts. */
	double *next __cleanup(memory_release) = calloc(drawing->nr_rows + 1, sizeof(*next));

	if (!next)
		return -ENOMEM;
	next[0] = FLAME_MARGIN;
	writer_str(drawing->out, "<g id=\"frames\">\n");
	for (size_t i = 0; i < picture->nr_nodes; i++) {
		const struct flame_node *node = &picture->nodes[i];

		if (node->depth >= drawing->nr_rows)
			continue;
		if (is_drawn(drawing, node))
			write_frame(drawing, node, next[node->depth]);
		next[node->depth + 1] = next[node->depth];
		next[node->depth] += width_of(drawing, node);
	}
	writer_str(drawing->out, "</g>\n");
	return drawing->text->err;
}

static void write_prologue(const struct drawing *drawing)
{
	const struct flame_picture *picture = drawing->picture;
	unsigned int height = drawing->top + drawing->nr_rows * FLAME_ROW + FLAME_MARGIN;
	unsigned int width = flame_width(picture->page);
	struct writer *out = drawing->out;

	writer_printf(out,
		      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
		      "viewBox=\"0 0 %u %u\">\n<style><![CDATA[\n",
		      width, height, width, height);
	writer_bytes(out, style, sizeof(style));
	writer_str(out, "]]></style>\n");
	writer_str(out, patterns);
	writer_str(out, "<rect id=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
}

static int write_document(struct writer *out, const struct flame_picture *picture)
{
	struct writer header __cleanup(writer_clear) = {}, text __cleanup(writer_clear) = {};
	struct drawing drawing = { .out = out, .picture = picture, .text = &text };
	double whole = picture->nodes[0].total[picture->width_value];

	drawing.pixels = whole > 0 ? flame_span(picture->page) / whole : 0;
	for (size_t i = 0; i < picture->nr_nodes; i++) {
		if (is_drawn(&drawing, &picture->nodes[i]))
			drawing.nr_rows = max(drawing.nr_rows, picture->nodes[i].depth + 1);
	}
	drawing.top = flame_header_write(&header, picture);
	write_prologue(&drawing);
	if (header.err || write_frames(&drawing))
		return -ENOMEM;
	/* After the frames, which scroll under it. */
	writer_bytes(out, header.data, header.len);

	writer_str(out, "<script id=\"data\" type=\"application/json\"><![CDATA[\n");
	if (flame_data_write(out, picture))
		return -ENOMEM;
	writer_str(out, "]]></script>\n<script><![CDATA[\n");
	writer_bytes(out, script, sizeof(script));
	writer_str(out, "]]></script>\n</svg>\n");
	return 0;
}

int flame_svg_write(struct writer *out, struct flame_picture *picture)
{
	struct writer draft __cleanup(writer_clear) = {};
	size_t count = min(picture->nr_nodes, (size_t)FLAME_MAX_FRAMES);

	if (picture->page->min_width >= 0)
		return write_document(out, picture);

	/* Names may have any length, so only a draft tells the size. */
	for (;;) {
		if (flame_keep_only(picture, count) || write_document(&draft, picture) || draft.err)
			return -ENOMEM;
		if (draft.len <= MAX_BYTES || count == 1)
			break;
		count = 1 + (size_t)(0.8 * MAX_BYTES / (double)draft.len * (double)(count - 1));
		draft.len = 0;
	}
	writer_bytes(out, draft.data, draft.len);
	return 0;
}
