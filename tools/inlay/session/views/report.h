/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay report and inlay trace: the call graph, or the calls in it that failed. */
#ifndef INLAY_SESSION_VIEWS_REPORT_H
#define INLAY_SESSION_VIEWS_REPORT_H

#include "output/graph/printer.h"
#include "session/session.h"

enum color_mode {
	COLOR_AUTO,
	COLOR_ALWAYS,
	COLOR_NEVER,
};

struct report_options {
	enum color_mode color;
	bool srcline, per_task, compact, no_pager;
	int error; /* an errno, ANY_ERROR, or 0 for the whole graph */
	bool brief, json; /* with an error: the lines to blame, in place of the graph */
};

int report_show(const struct report_options *report, struct session_options *options);
/* How report prints to @out, for other views that show call graphs. */
struct graph_printer_config report_printer_config(const struct report_options *report,
						  const struct session *session,
						  struct writer *out);

#endif
