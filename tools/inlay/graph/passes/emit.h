/* SPDX-License-Identifier: GPL-2.0-only */
/* The last pass: opens and closes the frames of judged calls in the sink. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_EMIT_H
#define INLAY_GRAPH_PASSES_EMIT_H

#include "graph/build/tasks.h"
#include "graph/passes/times.h"

struct emitter {
	struct sink *sink;
	struct times times;
	struct pool calls; /* the builder takes from it, and closed calls go back */
	struct pool records; /* likewise */
	struct pool frames;
};

/* Emits @task's calls in *@list and below, and leaves only the open ones there. */
int emit_calls(struct emitter *emitter, struct task_state *task, struct call **list);

#endif
