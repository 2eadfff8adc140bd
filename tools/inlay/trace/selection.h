/* SPDX-License-Identifier: GPL-2.0-only */
/* What to trace, or what to take from a saved trace. A zeroed selection is everything. */
#ifndef INLAY_TRACE_SELECTION_H
#define INLAY_TRACE_SELECTION_H

#include <stdbool.h>
#include <stdint.h>

#include "trace/where.h"
#include "trace/window.h"
#include "util/containers/array.h"
#include "util/containers/idset.h"

/* One word of -e, with its --filter. */
struct event_choice {
	const char *pattern; /* SYSTEM:NAME, each a glob */
	const char *filter; /* NULL if it has none */
};

struct event_choices {
	struct event_choice *items;
	size_t count, capacity;
	size_t last_list; /* where the words of the last -e begin */
};

struct selection {
	struct idset pids; /* -p: these processes, with all their threads */
	struct idset tids; /* --tid */
	struct idset cpus; /* -C */
	struct strlist comms; /* --comm: globs */
	const char *cgroup; /* --cgroup; only for a live run */
	bool all_tasks; /* -a */
	bool inherit; /* --inherit: the children of selected tasks too */
	bool no_inherit; /* --no-inherit: not even those of a command */
	uint64_t delay_ms; /* -D */

	/* Patterns, as in pattern.h. */
	struct strlist graph; /* -G */
	struct strlist nograph; /* -g */
	struct strlist trace; /* -T */
	struct strlist notrace; /* -N */

	struct event_choices events; /* -e */
	/* Live: also arguments and the events of raw_syscalls, as far as the kernel has them. */
	bool all_values;

	uint64_t max_depth; /* depth=: traced frames; 0 for no limit */
	uint64_t thresh_ns; /* thresh= */

	/* Of the outermost calls that the rest selects, these keep some, each whole. */
	struct where *where; /* --where; NULL for none */
	uint64_t first; /* --first; 0 for all */
	struct time_window window; /* --time */
};

/* Whether it leaves out tasks, CPUs or a stretch of time. */
static inline bool selection_has_targets(const struct selection *selection)
{
	return selection->pids.size || selection->tids.size || selection->cpus.size ||
	       selection->comms.count || selection->delay_ms;
}

static inline bool selection_chooses_calls(const struct selection *selection)
{
	return selection->where || selection->first || window_is_set(&selection->window);
}

/* @pattern is borrowed. */
int event_choices_add(struct event_choices *choices, const char *pattern);
void selection_clear(struct selection *selection);

#endif
