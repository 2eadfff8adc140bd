/* SPDX-License-Identifier: GPL-2.0-only */
/* One top-level call with all its frames, kept so that it can be judged first and shown later. */
#ifndef INLAY_ANALYSIS_CALL_TREE_H
#define INLAY_ANALYSIS_CALL_TREE_H

#include "graph/frame.h"
#include "util/containers/arena.h"

/* A frame, or a line of text among the frames. */
struct call_node {
	struct call_node *parent, *children, *next; /* children in the order in which they ran */
	struct frame frame; /* as it was when it closed. Text has an indent, and no function. */
	/* As in struct frame_records. @first is that of an added frame, or the text itself. */
	const struct record *first, *entry, *exit;
	const struct symbol *symbol;
	bool leaf, closed;
};

struct call_tree {
	struct task task;
	struct call_node *root;
	/* The last outermost traced frame. An inlined root may hold several. NULL if none closed. */
	const struct frame *call;
	/* A very long call loses its start. This is how many lines of its graph that makes. */
	uint64_t nr_dropped_lines;

	struct sink sink; /* adds to the tree */
	struct arena arena;
	struct call_node *current, **tail;
	unsigned int nr_traced_open;
	size_t text_size;
};

/* NULL if out of memory. */
struct call_tree *call_tree_new(void);
/* Accepts NULL. */
void call_tree_free(struct call_tree *tree);
DEFINE_RELEASE(call_tree_release, struct call_tree *, call_tree_free)

/* Opens and closes the frames in @sink as the graph did, as those of a task that then ends. */
int call_tree_replay(const struct call_tree *tree, struct sink *sink);

#endif
