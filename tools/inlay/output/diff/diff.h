/* SPDX-License-Identifier: GPL-2.0-only */
/* The outputs of "inlay diff". Each returns 0 or -ENOMEM; errors of writing stay in @out. */
#ifndef INLAY_OUTPUT_DIFF_DIFF_H
#define INLAY_OUTPUT_DIFF_DIFF_H

#include "analysis/diff/result.h"
#include "util/io/writer.h"

/* One result without a name, or the benchmarks of a suite. */
struct diff_report {
	const struct result *results;
	size_t count;
	uint64_t top; /* how many functions a table shows */
	bool all; /* unchanged functions too, and no list is cut short */
};

int diff_write_table(struct writer *out, const struct diff_report *report, bool markdown);
int diff_write_json(struct writer *out, const struct diff_report *report);
/* In a suite, each stack starts with the name of its benchmark. */
int diff_write_folded(struct writer *out, const struct diff_report *report);
/* @result must have a verdict. */
int diff_write_svg(struct writer *out, const struct result *result, bool by_total);

#endif
