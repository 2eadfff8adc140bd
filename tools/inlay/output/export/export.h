/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats of other viewers. Functions return 0 or a negative errno, the writer's too. */
#ifndef INLAY_OUTPUT_EXPORT_EXPORT_H
#define INLAY_OUTPUT_EXPORT_EXPORT_H

#include "analysis/profile/tree.h"
#include "analysis/timeline.h"
#include "util/containers/array.h"
#include "util/text/json.h"

/* What an export says of itself. */
struct export_about {
	const struct trace_info *info;
	struct strlist notes; /* a line each: what the reader of the figures should know */
};

/* The tree must be finished, and keep positions apart. */
int callgrind_write(struct writer *out, const struct tree *tree, const struct export_about *about);
/* The same. Compressed with gzip, if that is built in. */
int pprof_write(struct writer *out, const struct tree *tree, const struct export_about *about);

/* Trace event JSON, written as the slices come. */
struct perfetto {
	struct timeline_output output;
	struct json json;
	/* Names and sites as JSON strings, so that each is escaped once. */
	struct map names, sites;
	struct writer plain, escaped;
	struct map state_tracks; /* the name that each was given, by its id */
	uint64_t nr_arrows;
};

/* Starts the document. */
void perfetto_start(struct perfetto *perfetto, struct writer *out);
void perfetto_clear(struct perfetto *perfetto);
/* Ends the document. */
int perfetto_finish(struct perfetto *perfetto, const struct export_about *about);

#endif
