/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats of other viewers. Functions return 0 or a negative errno, the writer's too. */
#ifndef INLAY_OUTPUT_EXPORT_EXPORT_H
#define INLAY_OUTPUT_EXPORT_EXPORT_H

#include "analysis/profile/tree.h"
#include "analysis/timeline.h"
#include "util/containers/array.h"
#include "util/io/writer.h"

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
struct perfetto;

/* Starts the document. @out must outlive the result. */
int perfetto_new(struct writer *out, struct perfetto **ret);
/* Accepts NULL. */
void perfetto_free(struct perfetto *perfetto);
DEFINE_RELEASE(perfetto_release, struct perfetto *, perfetto_free)

struct timeline_output *perfetto_output(struct perfetto *perfetto);
/* Ends the document. */
int perfetto_finish(struct perfetto *perfetto, const struct export_about *about);

#endif
