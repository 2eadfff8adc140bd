/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows calls through functions that the trace does not show. Their callees appear in the trace as
 * those of the nearest traced caller, and are said to come from behind them.
 */
#ifndef INLAY_INFER_REACH_H
#define INLAY_INFER_REACH_H

#include "infer/flow.h"
#include "infer/route.h"

/* A zeroed one, with its program set, looks through the functions that the tracer cannot see. */
struct reach {
	struct program *program;
	/* If set, a function whose name is not in this map is taken to be hidden by a filter. */
	const struct map *seen;
	bool mostly_hidden; /* a filter hides most functions, so REACH_PERHAPS is a likely way */

	/* Private. */
	struct map found; /* by routine and name */
};

/* Call it when @seen has grown, and at the end. */
void reach_forget(struct reach *reach);

/* Whether the callees of @routine, which may be NULL, would appear as those of its caller. */
bool reach_looks_through(const struct reach *reach, const struct routine *routine);

enum reach_answer {
	REACH_NO,
	REACH_PERHAPS, /* through a pointer, or code that was not followed */
	REACH_YES,
};

/* Whether a function called @name can be called from behind @routine, or a negative errno. */
int reach_behind(struct reach *reach, struct routine *routine, const char *name);
/* Whether @node calls @name, itself or surely from behind its target, or a negative errno. */
int reach_leads_to(struct reach *reach, const struct flow_node *node, const char *name);
/* The same, but what a pointer may lead to counts too. */
int reach_may_lead_to(struct reach *reach, const struct flow_node *node, const char *name);

/* Collects the places that may lead to a callee, for route_get(). A zeroed trail is empty. */
struct trail {
	const struct place **places;
	size_t count, capacity;

	/* Private: those of the function at hand. */
	const struct flow_node **nodes;
	size_t nr_nodes, nodes_capacity;
};

void trail_clear(struct trail *trail);
int trail_add(struct trail *trail, const struct flow_node *node);
/*
 * Turns the added nodes of @routine into places. With a @name, it goes on towards that function for
 * as long as only one function can be next.
 */
int trail_follow(struct trail *trail, struct reach *reach, struct routine *routine,
		 const char *name);

#endif
