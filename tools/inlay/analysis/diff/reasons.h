/* SPDX-License-Identifier: GPL-2.0-only */
/* What else differs between the two builds, machines and recordings. */
#ifndef INLAY_ANALYSIS_DIFF_REASONS_H
#define INLAY_ANALYSIS_DIFF_REASONS_H

#include "analysis/diff/comparison.h"

struct reason {
	const char *key, *label; /* for programs, and for people */
	struct strlist only[NR_SIDES]; /* the values, words or lines that the other side lacks */
	size_t nr_functions; /* how many of those that ran it concerns; 0 if it concerns all */
};

struct inlining {
	const struct identity *identity;
	enum form forms[NR_SIDES];
	double weight; /* the time under it on both sides */
};

#define MAX_REASONS 9

/* Zeroed reasons are empty. */
struct reasons {
	struct reason items[MAX_REASONS];
	size_t count;
	struct inlining *inlining; /* the heaviest first */
	size_t nr_inlining;
};

int reasons_build(struct reasons *reasons, const struct comparison *comparison);
void reasons_clear(struct reasons *reasons);

struct layout {
	uint64_t size; /* of all its symbols that ran; 0 if not known */
	unsigned int alignment; /* of the largest */
};

struct layout identity_layout(const struct identity *identity, enum side_id side);

#endif
