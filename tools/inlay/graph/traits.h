/* SPDX-License-Identifier: GPL-2.0-only */
/* What the name of a kernel function says of its part in interrupts and scheduling. */
#ifndef INLAY_GRAPH_TRAITS_H
#define INLAY_GRAPH_TRAITS_H

#include <stddef.h>
#include <stdint.h>

#include "util/compiler.h"
#include "util/containers/intern.h"

enum trait {
	/* Of a traced function. */
	TRAIT_INTERRUPT = BIT(0), /* interrupt entry code calls it */
	TRAIT_AFTER_INTERRUPT = BIT(1), /* part of an interrupt, if it follows one */
	TRAIT_STARTS_INTERRUPTION = BIT(2),
	TRAIT_SWITCHES_IN = BIT(3),
	TRAIT_SLEEPS = BIT(4), /* if its callees are not traced */
	TRAIT_DIES = BIT(5), /* the task's last switch follows */
	/* All that is called between these two is part of an interrupt. */
	TRAIT_OPENS_INTERRUPT = BIT(6),
	TRAIT_CLOSES_INTERRUPT = BIT(7),

	/* Of the function that holds a return address. */
	TRAIT_ENTRY_CODE = BIT(8),
	TRAIT_EXIT_CODE = BIT(9), /* exceptions leave through it too */

	/* Inside an interrupt the name says nothing: other kernels give it to a mere handler. */
	TRAIT_OUTERMOST = BIT(10),

	TRAIT_KNOWN = BIT(15),
};

/* A zeroed table is empty. */
struct traits {
	uint16_t *by_name;
	size_t capacity;
};

unsigned int traits_learn(struct traits *traits, const char *name);
void traits_clear(struct traits *traits);

/* @name is interned. */
static inline unsigned int traits_of(struct traits *traits, const char *name)
{
	uint32_t id = intern_id(name);

	if (likely(id < traits->capacity && traits->by_name[id]))
		return traits->by_name[id];
	return traits_learn(traits, name);
}

#endif
