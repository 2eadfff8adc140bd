// SPDX-License-Identifier: GPL-2.0-only
#include "util/text/suggest.h"

#include <string.h>

#include "util/compiler.h"

#define MAX_WORD 32

/* Insertions, deletions, changes and swaps of neighbours. */
static unsigned int edit_distance(const char *a, size_t a_len, const char *b, size_t b_len)
{
	unsigned int cost[MAX_WORD + 1][MAX_WORD + 1];

	for (size_t i = 0; i <= a_len; i++) {
		for (size_t j = 0; j <= b_len; j++) {
			unsigned int best = i + j;

			if (i && j) {
				best = min(cost[i - 1][j], cost[i][j - 1]) + 1;
				best = min(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			}
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = min(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_len][b_len];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	size_t typed_len = strlen(suggestion->typed), len = strlen(candidate);
	unsigned int distance;

	if (typed_len > MAX_WORD || len > MAX_WORD)
		return;
	distance = edit_distance(suggestion->typed, typed_len, candidate, len);
	if (min(typed_len, len) >= 3 &&
	    strncmp(suggestion->typed, candidate, min(typed_len, len)) == 0)
		distance = min(distance, 2U);
	if (distance <= (typed_len > 2 ? 2 : 0) &&
	    (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
