/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the digest of a tree, as a table or as JSON. Errors stay in the writer. */
#ifndef INLAY_OUTPUT_TREE_TREE_H
#define INLAY_OUTPUT_TREE_TREE_H

#include "analysis/tree/digest.h"
#include "output/provenance.h"
#include "util/io/writer.h"

struct tree_page {
	const struct tree *tree;
	const struct digest *digest;
	const char *callers_of; /* the pattern, if the tree is inverted */
	bool ascii, srcline;
};

void tree_write_table(struct writer *out, const struct tree_page *page);
void tree_write_json(struct writer *out, const struct tree_page *page,
		     const struct provenance *run);

/* The calls of an untraced function were never counted, nor were any by samples. */
static inline bool tree_knows_calls(const struct tree_page *page, const struct tree_node *node)
{
	while (page->callers_of && node->depth > 1)
		node = node->parent;
	return node->nr_frames && (node->kind == FRAME_TRACED || node->kind == FRAME_INLINE);
}

/* The functions of a line are called equally often, so any of them may tell. */
static inline bool tree_line_knows_calls(const struct tree_page *page,
					 const struct digest_line *line)
{
	const struct tree_node *node = line->last;

	while (node != line->first && !tree_knows_calls(page, node))
		node = node->parent;
	return tree_knows_calls(page, node);
}

/* A trace gives an added frame only the time of the traced calls in it. */
static inline bool tree_is_lower_bound(const struct tree_page *page, const struct tree_node *node)
{
	const struct metric *metric = tree_weight_metric(page->tree);

	while (page->callers_of && node->depth > 1)
		node = node->parent;
	if (node->flags & FRAME_PARTIAL)
		return true;
	return metric->unit == UNIT_NS && !metric->sampled &&
	       (node->kind == FRAME_INLINE || node->kind == FRAME_UNTRACED);
}

#endif
