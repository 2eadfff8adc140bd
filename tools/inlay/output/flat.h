/* SPDX-License-Identifier: GPL-2.0-only */
/* The flat profile, as a table and as JSON. Errors stick in the writer. */
#ifndef INLAY_OUTPUT_FLAT_H
#define INLAY_OUTPUT_FLAT_H

#include "graph/graph.h"
#include "profile/flat.h"
#include "util/writer.h"

void flat_write_table(struct writer *out, const struct flat_profile *profile);
/* @tracer_share is from 0 to 1, or negative if there is none to state. */
void flat_write_json(struct writer *out, const struct flat_profile *profile,
		     const struct graph_stats *stats, double tracer_share);

#endif
