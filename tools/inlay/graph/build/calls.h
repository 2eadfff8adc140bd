/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a task's entries, exits and comments into calls. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_CALLS_H
#define INLAY_GRAPH_BUILD_CALLS_H

#include "graph/build/builder.h"

/* Takes the entries, exits and leaves from *@next on, and stops at any other event. */
int build_calls(struct builder *builder, const struct event **next, const struct event *end);
/* Takes a marker or a trace event, for a sink that wants records. */
int build_comment(struct builder *builder, const struct event *event);

#endif
