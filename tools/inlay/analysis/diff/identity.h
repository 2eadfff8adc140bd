/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells which of the two sides' functions are the same function of the source. */
#ifndef INLAY_ANALYSIS_DIFF_IDENTITY_H
#define INLAY_ANALYSIS_DIFF_IDENTITY_H

#include "analysis/diff/series.h"
#include "util/containers/arena.h"

/* One symbol of a function: itself, a clone or a split-off part. */
struct variant {
	const struct variant *next;
	const char *name;
	const struct code_details *details;
};

struct identity {
	/* Named without suffixes; the place is that in NEW, if it is known there. */
	const struct function *function;
	uint32_t id; /* its place in the order of names */
	bool shares_name;
	const struct variant *variants[NR_SIDES]; /* those that ran and that debug info knows */
};

/* A zeroed set is empty. */
struct identities {
	struct identity **items;
	size_t count, capacity;
	struct map by_function, inlined;
	struct arena arena;
};

/* Within one build no function can have moved to another file. */
int identities_build(struct identities *set, const struct series pair[NR_SIDES], bool same_build);
void identities_clear(struct identities *set);

/* @function must be in a run of @side. */
const struct identity *identity_of(const struct identities *set, enum diff_side side,
				   const struct function *function);
/* Whether debug info shows a copy of @function in @host's machine code. */
bool identity_is_inlined(const struct identities *set, enum diff_side side,
			 const struct identity *function, const struct identity *host);

enum code_change {
	CODE_UNKNOWN,
	CODE_SAME, /* apart from relocations */
	CODE_DIFFERS,
};

enum code_change identity_code_change(const struct identity *identity);

struct code_layout {
	uint64_t size; /* of all its symbols that ran; 0 if not known */
	unsigned int alignment; /* of the largest */
};

struct code_layout identity_layout(const struct identity *identity, enum diff_side side);

/* Whether @function is a piece that the compiler split off from its source function. */
bool function_is_split_off(const struct function *function);

#endif
