/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls of one function, and the orders in which they can happen once the kernel is patched. */
#ifndef INLAY_INFER_FLOW_H
#define INLAY_INFER_FLOW_H

#include <stdbool.h>
#include <stdint.h>

#include "infer/program.h"

enum flow_kind {
	FLOW_FORK, /* no call: only edges */
	FLOW_TRAP,
	FLOW_DIRECT,
	FLOW_INDIRECT,
	FLOW_PATCHED, /* a static or paravirt call: to its first target, another, or none */
	FLOW_PROBES, /* of a tracepoint, which are seldom traced */
};

/* The first two nodes of every flow. */
enum {
	FLOW_ENTRY,
	FLOW_EXIT,
};

struct flow_node {
	uint64_t addr; /* of the instruction's last byte, where it runs */
	struct routine *target; /* NULL if not known */
	const uint32_t *next;
	uint32_t nr_next;
	uint8_t kind; /* enum flow_kind */
	bool tail; /* a jump, which FLOW_EXIT follows */
};

static inline bool flow_is_call(const struct flow_node *node)
{
	return node->kind >= FLOW_DIRECT;
}

struct flow {
	const struct flow_node *nodes; /* most edges lead to a later node */
	uint32_t nr_nodes;
	bool complete; /* every instruction on its paths was understood */
	bool returns;
};

/* @routine must have code. The result belongs to @program. */
int flow_get(struct program *program, struct routine *routine, const struct flow **ret);

#endif
