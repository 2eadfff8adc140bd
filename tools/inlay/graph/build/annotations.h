/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows the added frames in inlay's own output, so that it reads back without debug info. */
#ifndef INLAY_GRAPH_BUILD_ANNOTATIONS_H
#define INLAY_GRAPH_BUILD_ANNOTATIONS_H

#include "graph/call.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* Zeroed, it knows of no frames. @task is any pointer that stands for the event's task. */
struct annotations {
	struct map open; /* by task */
	struct map links;
	struct arena arena;
};

/* Takes an EVENT_FRAME_OPEN or an EVENT_FRAME_CLOSE. */
int annotations_follow(struct annotations *annotations, const void *task,
		       const struct event *event);
/* The depth that the kernel gave to any other event of @task. */
int annotations_depth(struct annotations *annotations, const void *task, const struct event *event);
/* Gives a new call the link that the frames around its line describe. */
int annotations_link(struct annotations *annotations, const void *task, struct call *call);
bool annotations_any_open(const struct annotations *annotations, const void *task);
void annotations_forget(struct annotations *annotations, const void *task);
void annotations_clear(struct annotations *annotations);

#endif
