/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay report --error with --brief or --json: the lines that made calls fail. */
#ifndef INLAY_SESSION_VIEWS_ERROR_LINES_H
#define INLAY_SESSION_VIEWS_ERROR_LINES_H

#include "output/graph/style.h"
#include "session/session.h"
#include "util/io/writer.h"

/* @error is an errno, or ANY_ERROR. */
int error_lines_print(struct session *session, int error, bool as_json,
		      const struct graph_style *style, struct writer *out);

#endif
