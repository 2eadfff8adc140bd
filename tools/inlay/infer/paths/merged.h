/* SPDX-License-Identifier: GPL-2.0-only */
/* gcc writes one test for two "if"s that end alike, and gives it the line of only one of them. */
#ifndef INLAY_INFER_PATHS_MERGED_H
#define INLAY_INFER_PATHS_MERGED_H

#include "infer/paths/frames.h"
#include "infer/paths/statements.h"

/*
 * The other lines that the fork of @decision, which lies at @fork, may test as well. @constant_line
 * is 0 unless the constant lies in the same function.
 */
int merged_tests_find(const struct decision *decision, const struct spot *fork,
		      unsigned int constant_line, struct statements *ret);

#endif
