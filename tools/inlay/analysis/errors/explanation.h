/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a call failed: the way from it to the origin of its error, and the lines that can be to blame. */
#ifndef INLAY_ANALYSIS_ERRORS_EXPLANATION_H
#define INLAY_ANALYSIS_ERRORS_EXPLANATION_H

#include "analysis/errors/failed_calls.h"
#include "analysis/errors/source_check.h"

/* A callee whose result a candidate has tested. */
struct tested_call {
	const struct function *function; /* NULL if there is none */
	enum {
		RESULT_UNKNOWN,
		RESULT_NUMBER,
		RESULT_BOOL,
		RESULT_NULL,
		RESULT_ERROR
	} kind;
	bool is_inferred; /* the result was not recorded */
	int64_t result; /* a number, or an errno */
};

struct blamed_line {
	enum candidate_kind kind;
	const struct path_frame *frames;
	size_t nr_frames;
	unsigned int last_line, case_line; /* as in struct candidate */
	struct tested_call tested;
};

/* Equal explanations have equal pointers. */
struct explanation {
	int error; /* 0 for a NULL */
	/* Down to the likeliest line. Without any, as far as the recorded results lead. */
	const struct path_frame *stack;
	size_t depth;
	bool is_inferred; /* some results on the stack were not recorded */

	/* One candidate is certain. A single line that is not is a lead, and no candidate. */
	const struct blamed_line *candidates, *lead;
	size_t nr_candidates;
	enum path_gap gap;
	const struct function *gap_in;

	/* Of the error or NULL that the first candidate has tested and replaced; or NULL. */
	const struct explanation *replaced;
};

/* Set the symbols, which may be NULL, and the sources. Zero the rest. */
struct explainer {
	struct symbols *symbols;
	struct source_tree *sources;

	/* Private. */
	struct path_finder *finder;
	struct map by_content, by_calls, by_likeness;
	unsigned int syscall_args_read;
	struct arena arena;
};

/* The result lasts as long as @explainer. */
int explain(struct explainer *explainer, const struct kept_call *call,
	    const struct explanation **ret);
void explainer_clear(struct explainer *explainer);

static inline const struct path_frame *blamed_frame(const struct blamed_line *line)
{
	return &line->frames[line->nr_frames - 1];
}

#endif
