/* SPDX-License-Identifier: GPL-2.0-only */
/* Sorts the open stacks by their indentation, for text without a task column. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_TRACKS_H
#define INLAY_GRAPH_BUILD_TRACKS_H

#include "graph/build/tasks.h"
#include "trace/limits.h"
#include "util/containers/map.h"

/* Where a task's lines have got to. */
struct stack_track {
	struct list node; /* in its level, unless it is the current one */
	struct task_state *task;
	int64_t id; /* the pid, or else a negative number */
	uint64_t serial; /* of its latest line */
	int level;
	int arrived_at; /* the level at which it came, until its switch shows; else 0 */
	bool adrift; /* its outer calls are those of one of several stacks */
};

/* The tracks whose next call would have one indentation. */
struct track_level {
	struct list named, unnamed;
	uint64_t ambiguous_serial; /* a stack that is older may have been continued elsewhere */
	unsigned int nr_parked;
	bool overflowed; /* a stack was dropped, so the lists are not complete */
};

struct tracks {
	struct map by_task;
	struct pool pool;
	struct stack_track *current; /* of the latest line */
	int64_t last_id;
	struct track_level levels[MAX_STACK_DEPTH + 1];
};

/* @tracks must be zeroed. */
void tracks_init(struct tracks *tracks);
void tracks_clear(struct tracks *tracks);
struct stack_track *tracks_find(const struct tracks *tracks, const struct task_state *task);
/* Makes the track of @task the current one. */
int tracks_enter(struct tracks *tracks, struct task_state *task);
/* Whether @task has had a line since @other's last one. */
bool tracks_is_newer(const struct tracks *tracks, const struct task_state *task,
		     const struct task_state *other);
/* @task is about to be freed. */
void tracks_forget(struct tracks *tracks, const struct task_state *task);

#endif
