/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds what a mistyped word was meant to be. */
#ifndef INLAY_UTIL_TEXT_SUGGEST_H
#define INLAY_UTIL_TEXT_SUGGEST_H

/* Start with only @typed set, and offer each candidate. */
struct suggestion {
	const char *typed;
	const char *best; /* NULL if none is close enough */
	unsigned int distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
