/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay diff: what got slower between two runs or two kernels, and why. */
#ifndef INLAY_SESSION_DIFF_DIFF_H
#define INLAY_SESSION_DIFF_DIFF_H

#include "session/diff/suite.h"

enum diff_coloring {
	COLOR_BY_SELF,
	COLOR_BY_TOTAL,
};

enum diff_drift {
	DIFF_DRIFT_REMOVE,
	DIFF_DRIFT_KEEP,
};

struct diff_options {
	struct strlist vmlinux, modules[NR_SIDES];
	struct gate gate;
	const char *normalize, *metric;
	enum diff_drift drift;
	struct tree_config stacks;

	bool json, markdown, folded, all;
	uint64_t top;
	const char *output, *svg;
	enum diff_coloring color_by;
};

static inline bool is_stdout(const char *path)
{
	return !path || !strcmp(path, "-");
}

/* Compares the two inputs of @options. The caller clears @suite, also after an error. */
int diff_judge(struct diff_options *diff, const struct session_options *options,
	       struct suite *suite);
/* The same, and writes the outputs. Returns an enum diff_status, or a negative errno. */
int diff_show(struct diff_options *diff, const struct session_options *options);

#endif
