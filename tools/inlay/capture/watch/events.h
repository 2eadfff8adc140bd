/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's events that a watch uses, and how they are read from its records. */
#ifndef INLAY_CAPTURE_WATCH_EVENTS_H
#define INLAY_CAPTURE_WATCH_EVENTS_H

#include "capture/recorder/pages.h"
#include "trace/spike.h"

/* The kernel records deeper stacks, but no task has one. */
#define WATCH_MAX_SITES 128

enum watch_event_type {
	WATCH_OTHER,
	WATCH_CALL_ENTRY, /* address, depth */
	WATCH_CALL_EXIT, /* address, depth, duration_ns */
	WATCH_SWITCH, /* from pid to other_pid: both comms, state, stack */
	WATCH_WAKING, /* of other_pid: its comm, other_cpu, stack */
	WATCH_NEW_TASK, /* the same, without a stack */
	WATCH_MIGRATION, /* of other_pid to other_cpu */
	WATCH_RENAME, /* of other_pid, to its comm */
	WATCH_HARDIRQ_ENTRY, /* name */
	WATCH_SOFTIRQ_ENTRY, /* name */
	WATCH_CALLBACK_ENTRY, /* address: of a timer's or a tasklet's function */
	WATCH_HANDLER_EXIT, /* ends the last of those three; entry_type tells which kind it was */
	WATCH_LOCK_WAIT, /* address, lock_flags */
	WATCH_LOCK_TAKEN, /* address */
	WATCH_STACK,

	/* The records of some CPU are missing from here to until_ns. */
	WATCH_CALLS_LOST,
	WATCH_EVENTS_LOST,
};

enum leave_state {
	LEAVES_RUNNABLE,
	LEAVES_ASLEEP,
	LEAVES_DEAD,
};

/* Of lock:contention_begin. */
#define LOCK_FLAG_SPIN BIT(0)
#define LOCK_FLAG_MUTEX BIT(5)

/* A type sets only the fields that it names. */
struct watch_event {
	enum watch_event_type type;
	uint64_t time_ns;
	unsigned int cpu;
	int32_t pid;
	enum interrupt_kind context;

	int32_t other_pid;
	unsigned int other_cpu;
	char comm[SPIKE_COMM_SIZE], other_comm[SPIKE_COMM_SIZE];
	enum leave_state state;
	enum watch_event_type entry_type;
	const char *name; /* interned; NULL if that failed */
	uint64_t address, duration_ns, until_ns;
	int depth;
	unsigned int lock_flags;

	unsigned int nr_sites;
	uint64_t sites[WATCH_MAX_SITES];
};

struct watch_events;

/* Reads the formats of those events that this kernel has. Reports its errors. */
int watch_events_load(struct tracing *tracing, struct watch_events **ret);
void watch_events_free(struct watch_events *events);
DEFINE_RELEASE(watch_events_release, struct watch_events *, watch_events_free)

/* Their names, as set_event takes them. */
const char *watch_events_list(const struct watch_events *events);

enum watch_event_type watch_events_type(const struct watch_events *events,
					const struct subbuf_cursor *record);
/* Sets all but the time and the CPU. For a WATCH_STACK, sets only the sites. */
void watch_events_decode(const struct watch_events *events, const struct page_format *calls,
			 const struct subbuf_cursor *cursor, struct watch_event *ret);

#endif
