/* SPDX-License-Identifier: GPL-2.0-only */
/* The state that the files which take in events share. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_BUILDER_H
#define INLAY_GRAPH_BUILD_BUILDER_H

#include <errno.h>

#include "graph/build/annotations.h"
#include "graph/build/pending.h"
#include "graph/build/targets.h"
#include "graph/build/tracks.h"
#include "graph/traits.h"
#include "util/log.h"

struct cpu_state {
	struct task_state *task; /* last seen here, and nowhere else since */
	uint64_t last_serial; /* of the latest event */
	uint64_t break_serial; /* when the task last came back into sight */
	int64_t slept_ns; /* before the task came back, and not yet given to a call */
	bool after_break; /* the task has made no call since */
	bool dying; /* the task will not run again once it leaves */
	bool in_gap; /* between EVENT_GAP and EVENT_LOST */
	bool suspect; /* the task outlived a loss elsewhere, and has not been seen since */
};

struct sleeps {
	bool enabled; /* the trace has the wake-ups, and the sink has a use for them */
	struct map sleepers; /* by pid */
	uint64_t whole_since_ns; /* the end of the last loss */
	uint64_t last_ns; /* the time of the latest event */
};

struct builder {
	const struct trace_info *info;
	struct sink *sink;
	struct graph_stats stats;
	bool keeps_records; /* of calls, for the sink or for --where */
	uint64_t serial; /* of the event at hand */
	uint64_t durations_ns; /* of all calls so far */
	bool exits_only; /* until the first entry; the info changes a whole batch early */

	struct tasks tasks;
	struct cpu_state *cpus;
	size_t nr_cpus;
	unsigned int nr_gaps;
	struct tracks *tracks; /* NULL if the events name their tasks */

	struct pending_queue queue;
	struct sleeps sleeps;
	struct targets targets;
	struct traits traits;
	struct annotations annotations;
};

/* Reports that @event needs more than @limit of @what. Returns -E2BIG. */
static inline int builder_past_limit(const struct builder *builder, const struct event *event,
				     const char *what, int limit)
{
	return log_fail(-E2BIG,
			"%s: %s %llu: past the limit of %d %s\n"
			"no kernel writes that, so the trace is damaged: use the part before it",
			builder->info->name, place_unit(builder->info),
			(unsigned long long)event->place, limit, what);
}

#endif
