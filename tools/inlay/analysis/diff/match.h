/* SPDX-License-Identifier: GPL-2.0-only */
/* Lays the stacks of all runs over each other, as stacks of the source. */
#ifndef INLAY_ANALYSIS_DIFF_MATCH_H
#define INLAY_ANALYSIS_DIFF_MATCH_H

#include "analysis/diff/identity.h"
#include "analysis/diff/noise.h"

struct match_node {
	struct match_node *parent; /* NULL for the top */
	const struct identity *identity;
	uint32_t id; /* its place in the nodes */
	uint32_t depth;
	uint32_t nr_below; /* its descendants, which follow it */
	uint8_t kinds[NR_SIDES]; /* BIT(enum frame_kind) for each kind seen; 0 if it is absent */
	struct observation *runs; /* as in struct experiment */

	/* Set by hidden_time_move(). */
	bool inlined[NR_SIDES]; /* as frames or debug info show */
	bool only_inlines[NR_SIDES]; /* this side inlines it here, where the other calls it */
	bool time_hidden; /* on one side, its self time is part of its caller's */
	/* Who holds its self time: itself, an ancestor, or NULL if nobody can on one side. */
	struct match_node *owner;
};

/* The bits of how a side has a function. */
enum form {
	FORM_INLINED = BIT(0),
	FORM_OUTLINED = BIT(1),
};

/* What the stacks show of one function. */
struct presence {
	uint8_t forms[NR_SIDES]; /* enum form; 0 if that side has no sign of it */
	bool inlining_differs; /* somewhere only one side inlines it */
};

/* A zeroed match is empty. */
struct stack_match {
	struct identities identities;
	struct match_node **nodes; /* depth first, siblings in the order of their identities */
	size_t nr_nodes, capacity;
	struct presence *presence; /* by identity */
	struct arena arena;
};

int match_build(struct stack_match *match, const struct series pair[NR_SIDES], bool same_build);
void match_clear(struct stack_match *match);
/* The kind of frame that @node is in NEW or, if NEW lacks it, in BASE. */
enum frame_kind match_node_kind(const struct match_node *node);

#endif
