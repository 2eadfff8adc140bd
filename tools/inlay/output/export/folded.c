// SPDX-License-Identifier: GPL-2.0-only
#include "output/export/folded.h"

#include <errno.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/text/escape.h"

/* Where the bracket is if @name ends like "_[i]", else @len. */
static size_t find_suffix(const char *name, size_t len)
{
	bool found = len >= 4 && !strncmp(name + len - 4, "_[", 2) && name[len - 1] == ']';

	return found ? len - 3 : len;
}

/* With the suffix of its kind, and so that no @name can pass for anything else. */
void folded_write_name(struct writer *out, const char *name, enum frame_kind kind)
{
	size_t len = strlen(name), bracket = find_suffix(name, len), size;

	if (!len)
		writer_char(out, '_');
	for (size_t at = 0; at < len; at += size ?: 1) {
		unsigned char byte = name[at];

		size = printable_length(name + at, len - at);
		if (size && byte != ';' && at != bracket)
			writer_bytes(out, name + at, size);
		else if (byte < 0x80)
			writer_char(out, '_');
		else
			writer_printf(out, "\\x%02x", byte);
	}
	if (kind == FRAME_INLINE)
		writer_str(out, "_[i]");
	else if (kind == FRAME_UNTRACED)
		writer_str(out, "_[u]");
}

/*
 * The lines are never all in memory. A line is a row of pieces: "name;" for a stack that goes on,
 * and "name " where it ends. As the separator is part of each piece, sorting the pieces at each
 * level gives the bytewise order. Nodes whose stacks read the same so far are taken together.
 */
struct piece {
	const char *text; /* interned */
	const struct tree_node *node;
};

struct folded_lines {
	const struct tree *tree;
	unsigned int first_metric, end_metric; /* those that a line shows */
	struct writer *out;
	struct writer prefix;
	struct map texts; /* by function, then kind and separator */
	struct piece *pieces; /* of every level down to the current one */
	size_t count, capacity;
};

static int add_piece(struct folded_lines *lines, const struct tree_node *node, char separator)
{
	uint64_t how = node->kind << 8 | separator;
	const char *text = map_get(&lines->texts, map_key(node->function), how);

	if (!text) {
		struct writer spelled __cleanup(writer_clear) = {};

		folded_write_name(&spelled, node->function->name, node->kind);
		writer_char(&spelled, separator);
		text = spelled.err ? NULL : intern_bytes(spelled.data, spelled.len);
		if (!text || map_put(&lines->texts, map_key(node->function), how, (void *)text))
			return -ENOMEM;
	}
	if (array_reserve(&lines->pieces, &lines->capacity, lines->count + 1))
		return -ENOMEM;
	lines->pieces[lines->count++] = (struct piece){ text, node };
	return 0;
}

static int add_children(struct folded_lines *lines, const struct tree_node *parent)
{
	for (const struct tree_node *node = parent->first_child; node; node = node->next_sibling) {
		bool ends = false, goes_on = false;

		for (unsigned int m = lines->first_metric; m < lines->end_metric; m++) {
			ends |= node->values[m].self > 0;
			goes_on |= node->values[m].total > node->values[m].self;
		}
		if ((ends && add_piece(lines, node, ' ')) ||
		    (goes_on && add_piece(lines, node, ';')))
			return -ENOMEM;
	}
	return 0;
}

static int order_pieces(const void *left, const void *right)
{
	return strcmp(((const struct piece *)left)->text, ((const struct piece *)right)->text);
}

static void write_line(struct folded_lines *lines, size_t first, size_t end)
{
	int64_t scale = lines->tree->scale;

	writer_bytes(lines->out, lines->prefix.data, lines->prefix.len);
	for (unsigned int m = lines->first_metric; m < lines->end_metric; m++) {
		int64_t sum = 0;

		for (size_t i = first; i < end; i++)
			sum += lines->pieces[i].node->values[m].self;
		if (sum % scale)
			writer_printf(lines->out, "%.3f", (double)sum / (double)scale);
		else
			writer_int(lines->out, sum / scale);
		writer_char(lines->out, m + 1 < lines->end_metric ? ' ' : '\n');
	}
}

/* Writes all lines that go through the pieces from @start on, and takes those pieces off. */
static int write_level(struct folded_lines *lines, size_t start)
{
	size_t level_end = lines->count, prefix_len = lines->prefix.len;

	if (level_end > start)
		array_sort(lines->pieces + start, level_end - start, sizeof(*lines->pieces),
			   order_pieces);
	for (size_t first = start, end; first < level_end && !lines->out->err; first = end) {
		const char *text = lines->pieces[first].text;
		bool goes_on = text[intern_len(text) - 1] == ';';

		for (end = first; end < level_end && lines->pieces[end].text == text; end++) {
			if (goes_on && add_children(lines, lines->pieces[end].node))
				return -ENOMEM;
		}
		lines->prefix.len = prefix_len;
		writer_bytes(&lines->prefix, text, intern_len(text));
		if (lines->prefix.err || (goes_on && write_level(lines, level_end)))
			return -ENOMEM;
		if (!goes_on)
			write_line(lines, first, end);
	}
	lines->count = start;
	return 0;
}

int folded_write(struct writer *out, const struct tree *tree, bool all_metrics)
{
	struct folded_lines lines = {
		.tree = tree,
		.first_metric = all_metrics ? 0 : tree->metrics.weight,
		.end_metric = all_metrics ? tree->metrics.count : tree->metrics.weight + 1,
		.out = out,
	};
	int err = add_children(&lines, tree->top);

	if (!err)
		err = write_level(&lines, 0);
	writer_clear(&lines.prefix);
	map_clear(&lines.texts);
	free(lines.pieces);
	return err;
}
