// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/targets.h"

#include <fnmatch.h>
#include <string.h>

#include "trace/limits.h"
#include "util/clock.h"

/* The task column of the kernel's text keeps this much of a name. */
#define SHORT_COMM_LENGTH 7

void targets_clear(struct targets *targets)
{
	idset_clear(&targets->processes);
	idset_clear(&targets->threads);
	map_clear(&targets->comms);
}

static bool in_process(const struct targets *targets, int pid)
{
	return idset_has(&targets->selection->pids, pid) || idset_has(&targets->processes, pid);
}

static bool in_thread(const struct targets *targets, int pid)
{
	return idset_has(&targets->selection->tids, pid) || idset_has(&targets->threads, pid);
}

int targets_follow(struct targets *targets, const struct event *event)
{
	bool inherit = targets->selection->inherit;

	if (event->pid <= 0 || event->pid > MAX_LIVE_TASKS)
		return 0;
	/* The pid may have been that of a selected task before. */
	idset_remove(&targets->processes, event->pid);
	idset_remove(&targets->threads, event->pid);

	if (in_process(targets, event->other_pid) && (inherit || event->flags & EVENT_THREAD))
		return idset_add(&targets->processes, event->pid);
	if (in_thread(targets, event->other_pid) && inherit)
		return idset_add(&targets->threads, event->pid);
	return 0;
}

static bool comm_matches(const struct strlist *globs, const char *comm)
{
	for (size_t i = 0; i < globs->count; i++) {
		if (fnmatch(globs->items[i], comm, 0) == 0)
			return true;
		if (strlen(comm) == SHORT_COMM_LENGTH &&
		    strncmp(globs->items[i], comm, SHORT_COMM_LENGTH) == 0)
			return true;
	}
	return false;
}

static bool has_comm(struct targets *targets, const char *comm)
{
	static bool answers[] = { false, true };
	bool *answer = map_get(&targets->comms, map_key(comm), 0);

	if (!answer) {
		answer = &answers[comm && comm_matches(&targets->selection->comms, comm)];
		/* Without memory the answer is still right, only not kept. */
		map_put(&targets->comms, map_key(comm), 0, answer);
	}
	return *answer;
}

bool targets_match(struct targets *targets, const struct event *event)
{
	const struct selection *selection = targets->selection;

	if (selection->delay_ms && event->flags & EVENT_HAS_TIME) {
		uint64_t room_ms = (UINT64_MAX - event->time_ns) / NSEC_PER_MSEC;

		if (!targets->start_ns)
			targets->start_ns = event->time_ns +
					    min(selection->delay_ms, room_ms) * NSEC_PER_MSEC;
		if (event->time_ns < targets->start_ns)
			return false;
	}
	if (selection->cpus.size && !idset_has(&selection->cpus, event->cpu))
		return false;
	if (selection->comms.count && !has_comm(targets, event->comm))
		return false;
	return (!selection->pids.size && !selection->tids.size) ||
	       in_process(targets, event->pid) || in_thread(targets, event->pid);
}
