/* SPDX-License-Identifier: GPL-2.0-only */
/* The steps that every view with an output file takes: open both ends, write, commit, sum up. */
#ifndef INLAY_SESSION_VIEW_H
#define INLAY_SESSION_VIEW_H

#include "session/summary.h"
#include "util/io/writer.h"

struct view {
	unsigned int needs; /* enum session_needs */
	const char *output; /* NULL or "-" for standard output */
	const char *terminal_error; /* the message for an output that is no use on a terminal */
	/* Runs the session into a sink, and prints the result. */
	int (*write)(void *context, struct session *session, struct writer *out);
	/* If set, takes the place of session_summarize(). */
	int (*summarize)(void *context, const struct session *session);
	void *context;
};

/* An earlier output file is replaced only if all went well. */
int view_show(const struct view *view, struct session_options *options);

#endif
