/* SPDX-License-Identifier: GPL-2.0-only */
/* What else differs between the two builds, machines and recordings. */
#ifndef INLAY_ANALYSIS_DIFF_DIFFERENCES_H
#define INLAY_ANALYSIS_DIFF_DIFFERENCES_H

#include "analysis/diff/comparison.h"

struct difference {
	const char *key, *label; /* for programs, and for people */
	struct strlist only[NR_SIDES]; /* the values, words or lines that the other side lacks */
	size_t nr_functions; /* how many of those that ran it concerns; 0 if it concerns all */
};

enum inlining_change {
	INLINING_NO_LONGER,
	INLINING_NOW,
	INLINING_ELSEWHERE,
};

struct inlining {
	const struct identity *identity;
	enum form forms[NR_SIDES];
	enum inlining_change change;
	double weight; /* the time under it on both sides */
};

#define MAX_DIFFERENCES 9

/* Zeroed differences are empty. */
struct differences {
	struct difference items[MAX_DIFFERENCES];
	size_t count;
	struct inlining *inlining; /* the heaviest first */
	size_t nr_inlining;
};

int differences_build(struct differences *differences, const struct comparison *comparison);
void differences_clear(struct differences *differences);

#endif
