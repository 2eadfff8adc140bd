// SPDX-License-Identifier: GPL-2.0-only
#include "output/folded.h"

#include <errno.h>

#include "util/escape.h"
#include "util/intern.h"

/* Where the bracket is if @name ends like "_[i]", else @len. */
static size_t find_suffix(const char *name, size_t len)
{
	bool found = len >= 4 && !strncmp(name + len - 4, "_[", 2) && name[len - 1] == ']';

	return found ? len - 3 : len;
}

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
 * The lines are never all in memory. They go into a second tree, of pieces of text: "name;" for a
 * stack that goes on and "name " for one that ends. That sums the stacks that read the same, and
 * as the separator is part of each piece, the order of that tree is the bytewise order.
 */
struct lines {
	struct tree *tree;
	struct map pieces; /* by function, then kind and separator */
};

static const struct function *get_piece(struct lines *lines, const struct tree_node *node,
					char separator)
{
	uint64_t who = map_key(node->function), how = node->kind << 8 | separator;
	const struct function *piece = map_get(&lines->pieces, who, how);
	struct writer text __cleanup(writer_clear) = {};

	if (piece)
		return piece;
	folded_write_name(&text, node->function->name, node->kind);
	writer_char(&text, separator);
	piece = writer_string(&text) ? function_named(text.data) : NULL;
	return piece && !map_put(&lines->pieces, who, how, (void *)piece) ? piece : NULL;
}

static struct tree_node *add_piece(struct lines *lines, struct tree_node *before,
				   const struct tree_node *node, char separator)
{
	const struct function *piece = get_piece(lines, node, separator);

	return piece ? tree_child(lines->tree, before, piece, FRAME_TRACED) : NULL;
}

static int add_stacks(struct lines *lines, const struct tree *tree)
{
	struct tree_node **prefixes __cleanup(memory_release) = calloc(tree->nr_nodes,
								       sizeof(*prefixes));

	if (!prefixes)
		return -ENOMEM;
	prefixes[0] = lines->tree->top;
	for (size_t i = 1; i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree->nodes[i];
		struct tree_node *before = prefixes[node->parent->id], *line;
		int64_t self = tree_self(tree, node);

		if (self) {
			line = add_piece(lines, before, node, ' ');
			if (!line)
				return -ENOMEM;
			line->signed_self_ns += self;
		}
		if (tree_total(tree, node) > self) {
			prefixes[i] = add_piece(lines, before, node, ';');
			if (!prefixes[i])
				return -ENOMEM;
		}
	}
	return 0;
}

static int write_lines(struct writer *out, const struct tree *pieces)
{
	struct writer line __cleanup(writer_clear) = {};
	const struct tree_node *last = pieces->top;

	for (size_t i = 1; i < pieces->nr_nodes && !line.err && !out->err; i++) {
		const struct tree_node *piece = pieces->nodes[i];

		for (; last != piece->parent; last = last->parent)
			line.len -= intern_len(last->function->name);
		writer_str(&line, piece->function->name);
		last = piece;
		if (piece->signed_self_ns && writer_string(&line)) {
			writer_str(out, line.data);
			writer_int(out, piece->signed_self_ns);
			writer_char(out, '\n');
		}
	}
	return line.err;
}

int folded_write(struct writer *out, const struct tree *tree)
{
	struct tree *pieces __cleanup(tree_release) = NULL;
	struct lines lines = {};
	int err = tree_new(&(struct tree_config){}, &pieces);

	if (err)
		return err;
	lines.tree = pieces;
	err = add_stacks(&lines, tree);
	map_clear(&lines.pieces);
	if (err)
		return err;
	tree_sort(pieces);
	return write_lines(out, pieces);
}
