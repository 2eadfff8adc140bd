/* SPDX-License-Identifier: GPL-2.0-only */
/* The few of the kernel's functions whose place in a stack says what a wait is. */
#ifndef INLAY_ANALYSIS_WAITS_LANDMARKS_H
#define INLAY_ANALYSIS_WAITS_LANDMARKS_H

#include "stacks/stack.h"

enum landmark {
	MARK_SCHEDULER = BIT(0), /* it switches or wakes: from here inwards a stack says nothing */
	MARK_SLEEP = BIT(1), /* a way to call the scheduler */
	MARK_DISPATCHER = BIT(2), /* it calls the handlers of interrupts */
	MARK_SPIN = BIT(3), /* who runs in it waits for a lock */
	MARK_HELPER = BIT(4), /* it says nothing of its caller's work */

	/* For each kind of lock that has an owner: the wait for it, and in the next bit its release. */
	MARK_MUTEX = BIT(8),
	MARK_RWSEM = BIT(10),
	MARK_PERCPU_RWSEM = BIT(12),
	MARK_RT_MUTEX = BIT(14),
	MARK_SOCKET_LOCK = BIT(16),
};

#define MARK_LOCK_WAITS \
	(MARK_MUTEX | MARK_RWSEM | MARK_PERCPU_RWSEM | MARK_RT_MUTEX | MARK_SOCKET_LOCK)
#define MARK_RELEASE(wait) ((wait) << 1)

/* Returns enum landmark bits. */
unsigned int landmarks_of(const struct function *function);
/* Whether @frame is of code that all subsystems share, such as the headers and the scheduler. */
bool frame_is_plumbing(const struct stack_frame *frame);

#endif
