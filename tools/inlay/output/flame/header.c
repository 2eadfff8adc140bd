// SPDX-License-Identifier: GPL-2.0-only
/* What stands above a flame graph's frames. */
#include "output/flame/svg.h"
#include "util/text/escape.h"

#define SWATCH_WIDTH 18
#define KIND_COLOR 0xaab2bf
#define LEGEND_ROW (FLAME_ROW + 3)

/* SVG does not wrap text, so lines are broken by a generous width of a character. */
struct text_style {
	const char *class;
	double character;
	unsigned int height;
};

static const struct text_style title_style = { "title", 10.5, 24 };
static const struct text_style note_style = { "note", 6.6, 17 };
static const struct text_style warning_style = { "warning", 7.4, 17 };

struct text_cursor {
	struct writer *out;
	unsigned int span;
	unsigned int x, y; /* the top left corner of what comes next */
};

static void write_paragraph(struct text_cursor *cursor, const struct text_style *style,
			    const char *text)
{
	struct writer line __cleanup(writer_clear) = {};

	if (!text)
		return;
	writer_str(cursor->out, "<g class=\"paragraph\">\n");
	while (*text) {
		size_t used, len = flame_fit(text, cursor->span / style->character, &used);
		const char *space = text[len] ? memrchr(text, ' ', len + 1) : NULL;

		/* A line keeps its last space, for the viewer joins the lines again. */
		if (space)
			len = space + 1 - text;
		line.len = 0;
		writer_bytes(&line, text, len);
		text += len;

		cursor->y += style->height;
		writer_printf(cursor->out, "<text class=\"%s\" x=\"%d\" y=\"%u\">", style->class,
			      FLAME_MARGIN, cursor->y - style->height / 3);
		escape_xml(cursor->out, writer_string(&line) ?: "");
		writer_str(cursor->out, "</text>\n");
	}
	writer_str(cursor->out, "</g>\n");
	cursor->out->err = cursor->out->err ?: line.err;
}

static void write_notes(struct text_cursor *cursor, const struct flame_picture *picture)
{
	const struct flame_page *page = picture->page;
	struct writer omitted __cleanup(writer_clear) = {};

	write_paragraph(cursor, &title_style, page->title);
	write_paragraph(cursor, &note_style, page->subtitle);
	if (picture->nr_omitted) {
		flame_amount_write(&omitted, picture->nr_omitted, "thin frame");
		writer_str(&omitted, " left out; the frames around them still count them");
		write_paragraph(cursor, &note_style, writer_string(&omitted));
	}
	for (size_t i = 0; i < page->warnings.count; i++)
		write_paragraph(cursor, &warning_style, page->warnings.items[i]);
}

/* One item of a legend: a @label, after a box that looks like @sample if there is one. */
static void write_key(struct text_cursor *cursor, const struct flame_node *sample, uint32_t color,
		      const char *label)
{
	unsigned int indent = sample ? SWATCH_WIDTH + FLAME_PADDING : 0, width;
	struct writer *out = cursor->out;
	size_t columns;

	flame_fit(label, cursor->span, &columns);
	width = indent + (unsigned int)(FLAME_CHARACTER * (double)columns);
	if (cursor->x > FLAME_MARGIN && cursor->x + width > FLAME_MARGIN + cursor->span) {
		cursor->x = FLAME_MARGIN;
		cursor->y += LEGEND_ROW;
	}

	writer_str(out, "<g class=\"key\">");
	if (sample) {
		writer_str(out, sample->mark ? "<g class=\"marked\">" : "<g>");
		flame_box_write(out, sample, color, cursor->x, cursor->y, SWATCH_WIDTH);
		if (sample->mark)
			writer_printf(out, "<text x=\"%u\" y=\"%u\">%s</text>", cursor->x + 5,
				      cursor->y + FLAME_ROW - 5, flame_marks[sample->mark].sign);
		writer_str(out, "</g>");
	}
	writer_printf(out, "<text x=\"%u\" y=\"%u\">", cursor->x + indent,
		      cursor->y + FLAME_ROW - 5);
	escape_xml(out, label);
	writer_str(out, "</text></g>\n");
	cursor->x += width + FLAME_MARGIN;
}

static void end_keys(struct text_cursor *cursor)
{
	writer_str(cursor->out, "</g>\n");
	if (cursor->x > FLAME_MARGIN)
		cursor->y += LEGEND_ROW;
	cursor->x = FLAME_MARGIN;
}

/* They all lie in one place, and one is shown. */
static void write_color_legends(struct text_cursor *cursor, const struct flame_picture *picture)
{
	const struct text_cursor start = *cursor;

	for (size_t i = 0; i < picture->nr_legends; i++) {
		const struct flame_legend *legend = &picture->legends[i];
		struct text_cursor own = start;

		writer_printf(own.out, "<g class=\"legend\" data-name=\"%s\"%s>\n", legend->name,
			      i == picture->first_legend ? "" : " display=\"none\"");
		write_key(&own, NULL, 0, legend->caption);
		for (size_t j = 0; j < legend->nr_swatches; j++)
			write_key(&own, &(struct flame_node){}, legend->swatches[j].color,
				  legend->swatches[j].label);
		end_keys(&own);
		cursor->y = max(cursor->y, own.y);
	}
}

static bool has_frame_like(const struct flame_picture *picture, const struct flame_node *sample)
{
	for (size_t i = 0; i < picture->nr_nodes; i++) {
		const struct flame_node *node = &picture->nodes[i];

		if (sample->mark ? node->mark == sample->mark :
				   node->kind == sample->kind && node->inferred == sample->inferred)
			return true;
	}
	return false;
}

static void write_kind_key(struct text_cursor *cursor, const struct flame_picture *picture,
			   const struct flame_node *sample, const char *label)
{
	if (!has_frame_like(picture, sample))
		return;
	if (cursor->x == FLAME_MARGIN)
		write_key(cursor, NULL, 0, "Frames:");
	write_key(cursor, sample, sample->mark ? FLAME_GRAY : KIND_COLOR, label);
}

static void write_kind_legend(struct text_cursor *cursor, const struct flame_picture *picture)
{
	writer_str(cursor->out, "<g id=\"kinds\">\n");
	write_kind_key(cursor, picture, &(struct flame_node){ .kind = FRAME_INLINE },
		       picture->metric.sampled ? "inlined" :
						 "inlined (as wide as its traced calls)");
	write_kind_key(cursor, picture,
		       &(struct flame_node){ .kind = FRAME_INLINE, .inferred = true },
		       "inlined, inferred");
	write_kind_key(cursor, picture, &(struct flame_node){ .kind = FRAME_UNTRACED }, "untraced");
	for (size_t mark = MARK_NEW; mark < ARRAY_SIZE(flame_marks); mark++)
		write_kind_key(cursor, picture, &(struct flame_node){ .mark = mark },
			       flame_marks[mark].words);
	end_keys(cursor);
}

unsigned int flame_header_write(struct writer *out, const struct flame_picture *picture)
{
	struct text_cursor cursor = { out, flame_span(picture->page), FLAME_MARGIN, FLAME_MARGIN };

	writer_str(out, "<g id=\"header\">\n");
	write_notes(&cursor, picture);
	cursor.y += FLAME_PADDING;
	write_color_legends(&cursor, picture);
	write_kind_legend(&cursor, picture);
	writer_str(out, "</g>\n");
	return cursor.y + FLAME_PADDING;
}
