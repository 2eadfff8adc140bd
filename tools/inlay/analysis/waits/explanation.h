/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the time of a slow call went, and who is to blame. */
#ifndef INLAY_ANALYSIS_WAITS_EXPLANATION_H
#define INLAY_ANALYSIS_WAITS_EXPLANATION_H

#include "stacks/resolver.h"
#include "trace/spike.h"
#include "util/containers/arena.h"

/* A chain of more tasks than this ends without its last wakers. */
#define MAX_CHAIN_LENGTH 48

enum part_state {
	PART_RUNNING,
	PART_BLOCKED, /* asleep, or spinning on a lock */
	PART_PREEMPTED,
	PART_IRQ,
	PART_UNKNOWN,
};

/* Without the frames of the tracer and of the switch or wake-up itself. It may be empty. */
struct wait_stack {
	const struct stack_frame *frames; /* the outermost first */
	size_t nr_frames;
	size_t first; /* those before it only enter the kernel */
	size_t focus; /* the frame that a person would name */
	struct position position; /* of the focus, or of the call of it; the file may be NULL */
};

enum agent_role {
	AGENT_WOKE,
	AGENT_HELD, /* it ended the wait for a lock as it released one of that kind */
	AGENT_HELD_INFERRED, /* the lock was spun on, and no other task can have held it */
	AGENT_RAN, /* on the CPU that the task waited for */
	AGENT_FORKED,
};

/* The task or the interrupt that a part waited for. */
struct wait_agent {
	enum agent_role role;
	const struct spike_task *task; /* NULL for an interrupt */
	struct interrupt interrupt;
	const char *handler; /* the function that the interrupt ran; may be NULL */
	struct wait_stack stack; /* from which it woke the waiter; else where it ran most */
	uint64_t ns; /* AGENT_RAN: how long it had the CPU */

	/* What a task did during the part that waited for it, the longest first. */
	const struct wait_part *parts;
	size_t nr_parts;
};

/* All of a task's time in one state, at one place, and with one waker. */
struct wait_part {
	enum part_state state;
	uint64_t ns;
	uint64_t count; /* of sleeps, of waits for a CPU, or of interrupts */
	uint64_t nr_samples; /* of which the stack is the hottest */
	struct wait_stack stack;
	const struct wait_agent *by; /* NULL if there is none, or it is not known */

	/* Of a blocked part. */
	bool spins;
	bool is_sampled; /* only samples show the spin, so its time is an estimate */
	bool is_open; /* the wait had not ended when the spike did */
	uint64_t lock; /* its address; 0 if not known */
	const struct spike_task *const
		*suspects; /* any of them may have held a lock that it spun on */
	size_t nr_suspects;

	bool follows_wakeup; /* preempted: most of it was the wait to run after a sleep */
	struct interrupt interrupt; /* of PART_IRQ */
	const char *handler; /* likewise; may be NULL */

	/* With the parts that differ only in their waker, and how many those are. */
	uint64_t shared_ns;
	size_t nr_peers;
};

struct explained_spike {
	const char *function, *module; /* the module is NULL for vmlinux */
	const struct spike_task *task;
	enum call_outcome outcome;
	unsigned int cpu;
	uint64_t start_ns, duration_ns;

	const struct wait_part *parts; /* the longest first; they add up to the duration */
	size_t nr_parts;
	/* The conclusion: the main part, then the main part of its agent, and so on. */
	const struct wait_part *chain[MAX_CHAIN_LENGTH + 1];
	size_t chain_length;
};

/* What *@ret points to lies in @arena, or belongs to @spike. Fails as stack_resolve() does. */
int spike_explain(const struct spike *spike, struct stack_resolver *resolver, struct arena *arena,
		  struct explained_spike *ret);

/* The name of the focus, or NULL. */
static inline const char *wait_stack_name(const struct wait_stack *stack)
{
	return stack->nr_frames ? stack->frames[stack->focus].function->name : NULL;
}

static inline bool agent_is_idle(const struct wait_agent *agent)
{
	return agent->task && !agent->task->pid;
}

/* Whether the agent of @part only passed on a lock, for which it had to wait itself in @next. */
static inline bool part_is_queued(const struct wait_part *part, const struct wait_part *next)
{
	return part->lock && part->lock == next->lock && next->by;
}

#endif
