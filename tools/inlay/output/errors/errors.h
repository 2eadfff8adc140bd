/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints why calls failed: briefly for people, and as JSON. */
#ifndef INLAY_OUTPUT_ERRORS_ERRORS_H
#define INLAY_OUTPUT_ERRORS_ERRORS_H

#include "analysis/errors/tally.h"
#include "output/graph/style.h"
#include "symbols/source/source_tree.h"
#include "util/text/json.h"

struct errors_style {
	const struct graph_style *graph; /* for the colours */
	struct source_tree *sources;
	bool warns; /* of source files that are missing */
};

/* The file that holds @frame's line. NULL if it is missing, or not the one that was compiled. */
int errors_find_source(const struct errors_style *style, const struct path_frame *frame,
		       const struct source_file **ret);

int errors_print_brief(struct writer *out, const struct errors_style *style,
		       const struct tallied_failure *failure);

void errors_json_begin(struct json *json);
int errors_json_add(struct json *json, const struct errors_style *style, const struct task *task,
		    const struct explanation *explanation);
void errors_json_end(struct json *json);

#endif
