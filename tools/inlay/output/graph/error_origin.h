/* SPDX-License-Identifier: GPL-2.0-only */
/* The comment that marks the line of an error's origin. */
#ifndef INLAY_OUTPUT_GRAPH_ERROR_ORIGIN_H
#define INLAY_OUTPUT_GRAPH_ERROR_ORIGIN_H

#include "analysis/errors/origin.h"
#include "output/graph/style.h"
#include "util/io/writer.h"

void error_origin_print(struct writer *out, const struct graph_style *style,
			const struct error_origin *origin);

#endif
