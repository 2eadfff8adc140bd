/* SPDX-License-Identifier: GPL-2.0-only */
/* A slow call, with what the machine's tasks and CPUs did meanwhile. */
#ifndef INLAY_TRACE_SPIKE_H
#define INLAY_TRACE_SPIKE_H

#include <stddef.h>

#include "trace/sample.h"

/* With the NUL, as in the kernel. */
#define SPIKE_COMM_SIZE 16

/* Each CPU's idle task is one of its own, although all have pid 0. */
struct spike_task {
	int32_t pid;
	bool is_inlay;
	char comm[SPIKE_COMM_SIZE];
};

/* Recordings store the numbers of the enums in this file. */
enum interrupt_kind {
	INTERRUPT_NONE,
	INTERRUPT_HARD,
	INTERRUPT_SOFT,
	NR_INTERRUPT_KINDS
};

struct interrupt {
	enum interrupt_kind kind;
	const char *name; /* interned: "nvme0q1", "local_timer" or "NET_RX"; NULL if not known */
	const struct site_ref
		*callback; /* the function of the timer or tasklet that ran, or NULL */
};

enum interval_kind {
	/* At any time a task is in one of these four, or nothing is known of it. */
	INTERVAL_RUNNING,
	INTERVAL_RUNNABLE,
	INTERVAL_BLOCKED,
	INTERVAL_UNBORN, /* its waker is the task that made it */

	/* These lie within INTERVAL_RUNNING. */
	INTERVAL_INTERRUPTED,
	INTERVAL_SPINNING,
	INTERVAL_SAMPLE, /* a moment: it ends where it starts */

	/* It had the CPU, but so long ago that the interrupts within that time are forgotten. */
	INTERVAL_ON_CPU,
	NR_INTERVAL_KINDS
};

/* A stretch of one task's time. Any pointer but the task may be NULL. */
struct interval {
	uint64_t start_ns, end_ns;
	enum interval_kind kind;
	unsigned int cpu; /* that it runs on, or waits for */
	const struct spike_task *task;
	/* Where it left the CPU, or was sampled. A sample without one is of user space. */
	const struct stack_ref *stack;
	uint64_t lock; /* the address of the lock that it waits for; 0 if not known */

	/* A sleep is ended by a task or by an interrupt; by neither, if its end is not recorded. */
	const struct spike_task *waker;
	struct interrupt interrupt; /* also that of an INTERVAL_INTERRUPTED */
	const struct stack_ref *waker_stack;
};

enum call_outcome {
	CALL_RETURNED,
	CALL_STUCK, /* not yet; a later spike tells how it ended */
	CALL_UNFINISHED, /* not when the watch ended */
	NR_CALL_OUTCOMES
};

struct spike {
	const struct site_ref *function; /* an address at its start */
	const struct spike_task *task;
	enum call_outcome outcome;
	unsigned int cpu; /* on which the call began */
	uint64_t start_ns, end_ns;

	uint64_t sample_period_ns; /* 0 if there are no samples */
	uint64_t sampled_from_ns; /* earlier samples were overwritten */

	/* In no order. They may begin before the call, and end after it. */
	struct interval *intervals;
	size_t nr_intervals;
};

/* What became of the calls of a whole watch. */
struct watch_totals {
	uint64_t nr_calls; /* that returned */
	uint64_t nr_slow; /* also those that had not returned by the end */
	uint64_t nr_unexplained; /* slow ones that came too fast for each to be kept */
	uint64_t nr_own; /* that were slow only because inlay had their CPU */
	uint64_t nr_lost; /* records that the kernel's buffers had no room for */
	uint64_t threshold_ns; /* the last one in force; 0 if it was never learnt */
};

#endif
