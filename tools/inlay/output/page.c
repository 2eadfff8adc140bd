// SPDX-License-Identifier: GPL-2.0-only
#include "output/page.h"

#include <ctype.h>
#include <errno.h>

#include "util/escape.h"

#define MAX_COLUMNS 16
/* Room for ", and 1234 more". */
#define TAIL_WIDTH 16

void page_clear(struct page *page)
{
	writer_clear(&page->cells);
}

/* An underscore inside a word is no emphasis, and names read better in a mail without a backslash. */
static bool is_markup(const char *text, size_t at)
{
	if (text[at] == '_')
		return !at || !isalnum((unsigned char)text[at - 1]) ||
		       !isalnum((unsigned char)text[at + 1]);
	return strchr("\\`*[]<|&~#", text[at]);
}

static __printf(3, 0) void write_escaped(struct page *page, struct writer *to, const char *format,
					 va_list args)
{
	struct writer raw __cleanup(writer_clear) = {}, safe __cleanup(writer_clear) = {};

	writer_vprintf(&raw, format, args);
	escape_terminal(&safe, raw.data, raw.len);
	if (raw.err || !writer_string(&safe)) {
		page->out->err = page->out->err ?: -ENOMEM;
		return;
	}
	for (size_t at = 0; at < safe.len; at++) {
		if (page->markdown && is_markup(safe.data, at))
			writer_char(to, '\\');
		writer_char(to, safe.data[at]);
	}
}

static __printf(2, 3) void write_text(struct page *page, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_escaped(page, page->out, format, args);
	va_end(args);
}

void page_gap(struct page *page)
{
	page->wants_gap = page->has_text;
}

static void start_line(struct page *page)
{
	if (page->wants_gap)
		writer_char(page->out, '\n');
	page->wants_gap = false;
	page->has_text = true;
}

void page_heading(struct page *page, const char *format, ...)
{
	va_list args;

	page_gap(page);
	start_line(page);
	writer_str(page->out, page->markdown ? "### " : "");
	va_start(args, format);
	write_escaped(page, page->out, format, args);
	va_end(args);
	writer_char(page->out, '\n');
	page->wants_gap = page->markdown;
}

static void start_item(struct page *page, int level)
{
	start_line(page);
	writer_repeat(page->out, ' ', 2 * level);
	writer_str(page->out, page->markdown ? "- " : "  ");
}

void page_item(struct page *page, int level, const char *format, ...)
{
	va_list args;

	start_item(page, level);
	va_start(args, format);
	write_escaped(page, page->out, format, args);
	va_end(args);
	writer_char(page->out, '\n');
}

void page_words(struct page *page, const char *lead, const char *const *words, size_t count,
		int max_lines)
{
	size_t column = 2 + strlen(lead);
	int line = 1;

	start_item(page, 0);
	write_text(page, "%s", lead);
	for (size_t i = 0; i < count; i++) {
		bool is_last = i + 1 == count;
		size_t width = 1 + strlen(words[i]) + !is_last;
		size_t reserve = line == max_lines && !is_last ? TAIL_WIDTH : 0;

		if (i && column + width + reserve > PAGE_WIDTH) {
			if (line++ == max_lines) {
				write_text(page, " and %zu more", count - i);
				break;
			}
			writer_str(page->out, "\n   ");
			column = 3;
		}
		write_text(page, " %s%s", words[i], is_last ? "" : ",");
		column += width;
	}
	writer_char(page->out, '\n');
}

void page_cell(struct page *page, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_escaped(page, &page->cells, format, args);
	va_end(args);
	writer_char(&page->cells, '\0');
}

static size_t count_characters(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += (*text & 0xc0) != 0x80;
	return count;
}

/* Returns the first cell of the next row. */
static const char *write_row(struct page *page, const char *columns, const size_t *widths,
			     const char *cell)
{
	size_t blanks = 0; /* not written until text follows them */

	start_line(page);
	for (size_t i = 0; columns[i]; i++, cell += strlen(cell) + 1) {
		size_t padding = widths[i] - count_characters(cell);

		if (columns[i] == '-')
			continue;
		if (page->markdown) {
			writer_repeat(page->out, ' ', blanks);
			writer_str(page->out, i ? " | " : "| ");
			blanks = 0;
		} else {
			blanks += 2;
		}
		blanks += columns[i] == 'r' ? padding : 0;
		if (*cell) {
			writer_repeat(page->out, ' ', blanks);
			writer_str(page->out, cell);
			blanks = 0;
		}
		blanks += columns[i] == 'l' ? padding : 0;
	}
	writer_repeat(page->out, ' ', page->markdown ? blanks : 0);
	writer_str(page->out, page->markdown ? " |\n" : "\n");
	return cell;
}

static void write_rule(struct page *page, const char *columns, const size_t *widths)
{
	for (size_t i = 0; columns[i]; i++) {
		if (columns[i] == '-')
			continue;
		writer_char(page->out, '|');
		writer_repeat(page->out, '-', widths[i] + 1);
		writer_char(page->out, columns[i] == 'r' ? ':' : '-');
	}
	writer_str(page->out, "|\n");
}

void page_table(struct page *page, const char *columns)
{
	const char *first = page->cells.data, *end = first + page->cells.len, *cell;
	size_t widths[MAX_COLUMNS] = {}, column = 0;

	page->out->err = page->out->err ?: page->cells.err;
	if (page->out->err)
		return;
	for (cell = first; cell < end; cell += strlen(cell) + 1) {
		widths[column] = max(widths[column], count_characters(cell));
		column = columns[column + 1] ? column + 1 : 0;
	}

	page_gap(page);
	cell = write_row(page, columns, widths, first);
	if (page->markdown)
		write_rule(page, columns, widths);
	while (cell < end)
		cell = write_row(page, columns, widths, cell);
	page->cells.len = 0;
	page_gap(page);
}
