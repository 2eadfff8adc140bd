/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lays frames out in time, as slices that nest on tracks. A trace does not give that by itself:
 * text cuts its times to microseconds or has none, and subtraction leaves calls that are shorter
 * than their callees. A traced call keeps its duration first, and its start as far as that allows.
 */
#ifndef INLAY_ANALYSIS_TIMELINE_H
#define INLAY_ANALYSIS_TIMELINE_H

#include "graph/frame.h"
#include "trace/info.h"

/* The ids of tracks lie below this. */
#define TIMELINE_MAX_ID (1U << 28)
/* The length of each call of a trace without durations, apart from its callees. */
#define TIMELINE_TICK_NS 1000
/* A call with more frames than this is handed over in parts. */
#define TIMELINE_MAX_HELD 65536

struct timeline_track {
	uint32_t id; /* the task's ID; above all of those for idle tasks and interrupts */
	uint32_t task_id; /* the id of the task's first track; its others hold interrupts */
};

enum slice_part {
	SLICE_WHOLE,
	SLICE_START, /* only the start is known; the slices inside it follow, then its end */
	SLICE_END,
};

struct timeline_slice {
	const struct function *function;
	struct position called_at;
	int64_t self_ns, total_ns; /* the frame's */
	uint64_t start_ns, end_ns; /* where it is drawn */
	uint16_t cpu;
	uint8_t kind; /* enum frame_kind */
	uint8_t flags; /* enum frame_flags */
};

/* Callbacks return 0, or a negative errno that stops the run. */
struct timeline_output {
	/* Before the first slice of @track, and whenever its task has changed its name. */
	int (*name)(struct timeline_output *output, const struct timeline_track *track,
		    const struct task *task);
	/* A track's slices come in the order of their starts, the outer ones first. */
	int (*slice)(struct timeline_output *output, const struct timeline_track *track,
		     const struct timeline_slice *slice, enum slice_part part);
	/* A task's periods come in order. They are left out where time was taken out of the calls. */
	int (*period)(struct timeline_output *output, const struct task *task,
		      const struct task_period *period);
};

/* @shortened says that time was taken out of the calls. The pointers must outlive the result. */
int timeline_new(const struct trace_info *info, bool shortened, struct timeline_output *output,
		 struct sink **ret);
void timeline_free(struct sink *sink);
DEFINE_RELEASE(timeline_release, struct sink *, timeline_free)

#endif
