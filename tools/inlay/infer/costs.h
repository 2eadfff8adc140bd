/* SPDX-License-Identifier: GPL-2.0-only */
/* How likely each explanation of a callee is, as costs for the aligner. */
#ifndef INLAY_INFER_COSTS_H
#define INLAY_INFER_COSTS_H

#include "infer/align.h"
#include "infer/reach.h"

/* A cost from here up means that the code cannot have done what the trace says. */
#define COST_MISFIT 8

/* Each returns a negative errno, or else a cost or 0. @name is the callee's. */
int cost_of_passing(struct reach *reach, const struct flow_node *node);
int cost_of_calling(struct reach *reach, const struct flow_node *node, const char *name,
		    struct price *ret);

/* The cost of a callee that no call in its parent makes. @untraced looks through untraced functions. */
int cost_of_straying(struct reach *untraced, const char *name);

#endif
