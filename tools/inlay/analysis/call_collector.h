/* SPDX-License-Identifier: GPL-2.0-only */
/* A sink that makes a call tree of each top-level call of each task. */
#ifndef INLAY_ANALYSIS_CALL_COLLECTOR_H
#define INLAY_ANALYSIS_CALL_COLLECTOR_H

#include "analysis/call_tree.h"
#include "util/containers/map.h"

/* Embed it in what judges the trees. That may fill in the callbacks that the sink leaves NULL. */
struct call_collector {
	struct sink sink;
	/* Gets each finished tree that holds a traced call. To keep it, take() it from *@tree. */
	int (*finished)(struct call_collector *collector, struct task *task,
			struct call_tree **tree);
	struct map open_trees; /* by task */
};

void call_collector_init(struct call_collector *collector,
			 int (*finished)(struct call_collector *collector, struct task *task,
					 struct call_tree **tree));
void call_collector_clear(struct call_collector *collector);

#endif
