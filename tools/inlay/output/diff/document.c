// SPDX-License-Identifier: GPL-2.0-only
#include "output/diff/document.h"

#include <ctype.h>
#include <errno.h>

#include "util/text/escape.h"

#define MAX_COLUMNS 16
/* Room for ", and 1234 more". */
#define TAIL_WIDTH 16

void document_clear(struct document *doc)
{
	writer_clear(&doc->cells);
}

/* An underscore inside a word is no emphasis, and names read better in a mail without a backslash. */
static bool is_markup(const char *text, size_t at)
{
	if (text[at] == '_')
		return !at || !isalnum((unsigned char)text[at - 1]) ||
		       !isalnum((unsigned char)text[at + 1]);
	return strchr("\\`*[]<|&~#", text[at]);
}

static __printf(3, 0) void write_escaped(struct document *doc, struct writer *to,
					 const char *format, va_list args)
{
	struct writer raw __cleanup(writer_clear) = {}, safe __cleanup(writer_clear) = {};

	writer_vprintf(&raw, format, args);
	escape_terminal(&safe, raw.data, raw.len);
	if (raw.err || !writer_string(&safe)) {
		to->err = to->err ?: -ENOMEM;
		return;
	}
	for (size_t at = 0; at < safe.len; at++) {
		if (doc->markdown && is_markup(safe.data, at))
			writer_char(to, '\\');
		writer_char(to, safe.data[at]);
	}
}

static __printf(2, 3) void write_text(struct document *doc, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_escaped(doc, doc->out, format, args);
	va_end(args);
}

void document_gap(struct document *doc)
{
	doc->wants_gap = doc->has_text;
}

static void start_line(struct document *doc)
{
	if (doc->wants_gap)
		writer_char(doc->out, '\n');
	doc->wants_gap = false;
	doc->has_text = true;
}

void document_heading(struct document *doc, const char *format, ...)
{
	va_list args;

	document_gap(doc);
	start_line(doc);
	writer_str(doc->out, doc->markdown ? "### " : "");
	va_start(args, format);
	write_escaped(doc, doc->out, format, args);
	va_end(args);
	writer_char(doc->out, '\n');
	doc->wants_gap = doc->markdown;
}

static void start_item(struct document *doc, int level)
{
	start_line(doc);
	writer_repeat(doc->out, ' ', 2 * level);
	writer_str(doc->out, doc->markdown ? "- " : "  ");
}

void document_item(struct document *doc, int level, const char *format, ...)
{
	va_list args;

	start_item(doc, level);
	va_start(args, format);
	write_escaped(doc, doc->out, format, args);
	va_end(args);
	writer_char(doc->out, '\n');
}

void document_words(struct document *doc, const char *lead, const struct strlist *list,
		    int max_lines)
{
	size_t count = list->count, column = 2 + strlen(lead);
	int line = 1;

	if (!count)
		return;
	start_item(doc, 0);
	write_text(doc, "%s", lead);
	for (size_t i = 0; i < count; i++) {
		bool is_last = i + 1 == count;
		size_t width = 1 + strlen(list->items[i]) + !is_last;
		size_t reserve = line == max_lines && !is_last ? TAIL_WIDTH : 0;

		if (i && column + width + reserve > DOCUMENT_WIDTH) {
			if (line++ == max_lines) {
				write_text(doc, " and %zu more", count - i);
				break;
			}
			writer_str(doc->out, "\n   ");
			column = 3;
		}
		write_text(doc, " %s%s", list->items[i], is_last ? "" : ",");
		column += width;
	}
	writer_char(doc->out, '\n');
}

void document_cell(struct document *doc, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_escaped(doc, &doc->cells, format, args);
	va_end(args);
	writer_char(&doc->cells, '\0');
}

void document_cells(struct document *doc, const char *texts)
{
	for (; *texts; texts++)
		writer_char(&doc->cells, *texts == '|' ? '\0' : *texts);
	writer_char(&doc->cells, '\0');
}

static size_t count_characters(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += (*text & 0xc0) != 0x80;
	return count;
}

/* Returns the first cell of the next row. */
static const char *write_row(struct document *doc, const char *columns, const size_t *widths,
			     const char *cell)
{
	size_t blanks = 0; /* not written until text follows them */

	start_line(doc);
	for (size_t i = 0; columns[i]; i++, cell += strlen(cell) + 1) {
		size_t padding = widths[i] - count_characters(cell);

		if (columns[i] == '-')
			continue;
		if (doc->markdown) {
			writer_repeat(doc->out, ' ', blanks);
			writer_str(doc->out, i ? " | " : "| ");
			blanks = 0;
		} else {
			blanks += 2;
		}
		blanks += columns[i] == 'r' ? padding : 0;
		if (*cell) {
			writer_repeat(doc->out, ' ', blanks);
			writer_str(doc->out, cell);
			blanks = 0;
		}
		blanks += columns[i] == 'l' ? padding : 0;
	}
	writer_repeat(doc->out, ' ', doc->markdown ? blanks : 0);
	writer_str(doc->out, doc->markdown ? " |\n" : "\n");
	return cell;
}

static void write_rule(struct document *doc, const char *columns, const size_t *widths)
{
	for (size_t i = 0; columns[i]; i++) {
		if (columns[i] == '-')
			continue;
		writer_char(doc->out, '|');
		writer_repeat(doc->out, '-', widths[i] + 1);
		writer_char(doc->out, columns[i] == 'r' ? ':' : '-');
	}
	writer_str(doc->out, "|\n");
}

void document_table(struct document *doc, const char *columns)
{
	const char *first = doc->cells.data, *end = first + doc->cells.len, *cell;
	size_t widths[MAX_COLUMNS] = {}, column = 0;

	doc->out->err = doc->out->err ?: doc->cells.err;
	if (doc->out->err)
		return;
	for (cell = first; cell < end; cell += strlen(cell) + 1) {
		widths[column] = max(widths[column], count_characters(cell));
		column = columns[column + 1] ? column + 1 : 0;
	}

	document_gap(doc);
	cell = write_row(doc, columns, widths, first);
	if (doc->markdown)
		write_rule(doc, columns, widths);
	while (cell < end)
		cell = write_row(doc, columns, widths, cell);
	doc->cells.len = 0;
	document_gap(doc);
}
