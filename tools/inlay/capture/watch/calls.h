/* SPDX-License-Identifier: GPL-2.0-only */
/* Times the watched calls, and picks those that are to be explained. */
#ifndef INLAY_CAPTURE_WATCH_CALLS_H
#define INLAY_CAPTURE_WATCH_CALLS_H

#include "capture/watch/config.h"
#include "capture/watch/tracker.h"

struct caught_call {
	uint64_t function; /* its address */
	const struct spike_task *task;
	enum call_outcome outcome;
	unsigned int cpu;
	uint64_t start_ns, end_ns;
};

struct calls_config {
	const struct watch_config *watch;
	struct tracker *tracker;
	/*
	 * Gets each call to explain, at the moment of its end. Returns 1, 0 if there is no room for
	 * it, or a negative errno that is passed up.
	 */
	int (*keep)(const struct caught_call *call, void *context);
	void *context;
};

struct calls;

/* What @config points to must outlive the result. */
int calls_new(const struct calls_config *config, struct calls **ret);
void calls_free(struct calls *calls);
DEFINE_RELEASE(calls_release, struct calls *, calls_free)

/* Takes every event, after the tracker has. */
int calls_add(struct calls *calls, const struct watch_event *event);
/* Looks for calls that are stuck. All events up to @now_ns have been added. */
int calls_check(struct calls *calls, uint64_t now_ns);
/* The watch ends at @now_ns: tells of the slow calls that are still open. */
int calls_finish(struct calls *calls, uint64_t now_ns);

/* Whether there have been as many spikes as were asked for. */
bool calls_have_enough(const struct calls *calls);
/* All but nr_lost. */
struct watch_totals calls_totals(const struct calls *calls);

#endif
