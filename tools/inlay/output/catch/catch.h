/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints explained spikes, and what a whole watch came to. */
#ifndef INLAY_OUTPUT_CATCH_CATCH_H
#define INLAY_OUTPUT_CATCH_CATCH_H

#include "analysis/waits/causes.h"
#include "util/text/json.h"

struct catch_summary {
	const struct watch_totals *totals; /* NULL if the watch was cut off before it could count */
	const struct spike_causes *causes; /* sorted */
};

/* The conclusion, and the parts that matter with their stacks. */
void catch_write_spike(struct writer *out, const struct explained_spike *explanation);
/* For where the output has only calls that have ended. */
void catch_warn_stuck(const struct explained_spike *explanation);
void catch_write_summary(struct writer *out, const struct catch_summary *summary);

/* One document, of which each spike can be written as it comes. */
void catch_json_begin(struct json *json, struct writer *out);
void catch_json_spike(struct json *json, const struct explained_spike *explanation);
void catch_json_end(struct json *json, const struct catch_summary *summary);

#endif
