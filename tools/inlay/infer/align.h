/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Aligns a sequence of callees with the paths through one function. Each way to explain the
 * sequence has a cost, and a site is a candidate for a callee if it makes that callee in an
 * explanation that costs at most ALIGN_MARGIN more than the cheapest.
 *
 * Every step is remembered, so a callee that was met in the same situation costs two look-ups.
 */
#ifndef INLAY_INFER_ALIGN_H
#define INLAY_INFER_ALIGN_H

#include "infer/flow.h"

#define ALIGN_MARGIN 1
/* An explanation that falls this far behind the cheapest is given up. */
#define ALIGN_BEAM 32
#define COST_NEVER UINT8_MAX

/* What it costs to have a node make a callee. */
struct price {
	uint8_t once; /* and be done */
	uint8_t again; /* and perhaps make more */
};

struct site_match {
	const struct flow_node *node;
	bool again; /* by which of its prices */
};

/* Callbacks return 0 or a negative errno, unless they return a cost. Answers must not change. */
struct align_model {
	/* The cost of passing @node with no further callee from it, or a negative errno. */
	int (*pass)(struct align_model *model, const struct flow_node *node);
	int (*price)(struct align_model *model, const struct flow_node *node, const void *callee,
		     struct price *ret);
	/* The cost of @callee coming from no node at all, below ALIGN_BEAM, or a negative errno. */
	int (*stray)(struct align_model *model, const void *callee);
	/* Turns the candidates into a result. With @stray, there may be none. */
	int (*judge)(struct align_model *model, const void *callee,
		     const struct site_match *candidates, size_t count, bool stray,
		     const void **ret);
	/* Tells of a node that a cheapest explanation passes at @cost, which is not 0. */
	void (*passed)(struct align_model *model, const struct flow_node *node, unsigned int cost);
};

/* Whether the sequence is known to begin at the function's entry, and to end at its exit. */
enum align_ends {
	ALIGN_FROM_ENTRY = BIT(0),
	ALIGN_TO_EXIT = BIT(1),
};

struct aligner;

/* Both arguments must outlive the result. */
int aligner_new(const struct flow *flow, struct align_model *model, struct aligner **ret);
void aligner_free(struct aligner *aligner);
DEFINE_RELEASE(aligner_release, struct aligner *, aligner_free)

/* Replaces each of the @count callees in @items with its result. */
int aligner_run(struct aligner *aligner, const void **items, size_t count, unsigned int ends);

#endif
