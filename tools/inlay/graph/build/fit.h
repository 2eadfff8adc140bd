/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads ahead to tell which open stacks a CPU's next lines can continue. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_FIT_H
#define INLAY_GRAPH_BUILD_FIT_H

#include "graph/build/tasks.h"
#include "graph/traits.h"

/* More stacks of one depth than this are not compared. */
#define MAX_CANDIDATES 256

/*
 * A task's level is the indentation at which its next call would stand. Added frames count, so
 * that inlay's own output is followed as the kernel's is.
 */
static inline bool has_level(const struct event *event)
{
	return event->type <= EVENT_FRAME_CLOSE && event->depth != DEPTH_UNKNOWN &&
	       !(event->flags & EVENT_JOINED);
}

static inline int level_before(const struct event *event)
{
	return event->depth + (event->type == EVENT_EXIT || event->type == EVENT_FRAME_CLOSE);
}

static inline int level_after(const struct event *event)
{
	return event->depth + (event->type == EVENT_ENTRY || event->type == EVENT_FRAME_OPEN);
}

/* Those of the function that @event enters, if it enters one. */
static inline unsigned int traits_entered(struct traits *traits, const struct event *event)
{
	if (event->type != EVENT_ENTRY && event->type != EVENT_LEAF)
		return 0;
	return traits_of(traits, event->func->name);
}

struct stack_candidate {
	struct task_state *task;
	const struct call *open; /* what the next exit would close */
	bool on_time; /* that call began when the latest exit says */
	bool ever_on_time; /* or an earlier one did */
	bool seen; /* the task has had a line of its own meanwhile */
	bool busy; /* and that line went on with this stack */
	bool concurrent; /* and the lines at hand went on after it */
};

struct fit {
	struct stack_candidate candidates[MAX_CANDIDATES];
	size_t count;
	size_t effort; /* how many more comparisons may be made */
	bool shares_cpus; /* a CPU may change its task without a banner */
	bool has_exit; /* a call of the stack was seen to close */
};

/*
 * Removes the candidates that the lines from @first on rule out. All have the level that @first
 * needs. Returns false if lines after @end might rule out more.
 */
bool fit_narrow(struct fit *fit, struct traits *traits, const struct event *first,
		const struct event *end);

#endif
