/* SPDX-License-Identifier: GPL-2.0-only */
/* Looks at the start of a text, to tell what it is and how to read it. */
#ifndef INLAY_INPUT_TEXT_SURVEY_H
#define INLAY_INPUT_TEXT_SURVEY_H

#include "input/stacks/margin.h"
#include "input/text/unwrap.h"
#include "trace/info.h"
#include "util/io/stream.h"

struct stack_dialect;

struct text_survey {
	enum trace_format format; /* FORMAT_TEXT, FORMAT_FOLDED or FORMAT_STACK_TEXT */
	const char *dialect; /* for people */
	bool two_counts; /* of folded text */
	const struct stack_dialect *stacks; /* of FORMAT_STACK_TEXT */
	struct margin margin; /* of FORMAT_STACK_TEXT */

	unsigned int content; /* enum trace_content */
	const char *release;
	unsigned int nr_cpus;
	enum line_rank rank; /* lines below it are no part of the trace */
	struct wrapping wrapping;
	bool flat; /* the indentation means nothing */
	uint64_t cut_line; /* the number of a first line whose start is missing, or 0 */
};

/*
 * Consumes nothing. Waits for a pipe only until it can tell. Text that is neither a trace nor
 * stacks is reported.
 */
int text_survey(struct stream *stream, struct text_survey *ret);

#endif
