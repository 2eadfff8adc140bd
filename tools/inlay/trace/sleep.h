/* SPDX-License-Identifier: GPL-2.0-only */
/* A task's time on and off the CPU, as switches and wake-ups tell it. */
#ifndef INLAY_TRACE_SLEEP_H
#define INLAY_TRACE_SLEEP_H

#include <stdint.h>

enum waker_kind {
	WAKER_UNKNOWN, /* no wake-up was recorded */
	WAKER_TASK,
	WAKER_SOFTIRQ,
	WAKER_HARDIRQ,
};

/* Who ended a sleep. Its strings are interned, and NULL when not known. */
struct waker {
	enum waker_kind kind;
	uint16_t cpu;
	int32_t pid; /* of WAKER_TASK only: the task that an interrupt struck is a bystander */
	const char *comm;
	const char *function; /* the innermost traced one that is no part of waking as such */
	uint64_t time_ns; /* may precede the sleep, if the task was still on its way off the CPU */
};

struct sleep {
	uint64_t asleep_ns;
	uint64_t runnable_ns; /* after the wake-up; part of asleep_ns if that was not recorded */
	struct waker waker;
};

enum period_state {
	PERIOD_RUNNING,
	PERIOD_SLEEPING,
	PERIOD_WOKEN, /* it waits for a CPU after a sleep */
	PERIOD_PREEMPTED,
};

struct task_period {
	enum period_state state;
	uint64_t start_ns, end_ns;
	uint16_t cpu; /* where the task runs, or ran last */
	struct waker waker; /* of PERIOD_WOKEN */
};

#endif
