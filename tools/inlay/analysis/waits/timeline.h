/* SPDX-License-Identifier: GPL-2.0-only */
/* The intervals of a spike, sorted out by task and by CPU. */
#ifndef INLAY_ANALYSIS_WAITS_TIMELINE_H
#define INLAY_ANALYSIS_WAITS_TIMELINE_H

#include "analysis/waits/wait_stacks.h"

/* A stretch of time, and what it is a piece of. */
struct stretch {
	uint64_t start_ns, end_ns;
	const struct interval *interval;
};

/* In the order of time, and without overlap. A zeroed list is empty. */
struct stretches {
	struct stretch *items;
	size_t count, capacity;
};

/* Leaves out an empty @stretch. Returns 0 or -ENOMEM. */
int stretches_add(struct stretches *stretches, struct stretch stretch);
/* Usable as a guard. */
void stretches_clear(struct stretches *stretches);
/* Adds what @stretches has of @window to @out. Returns 0 or -ENOMEM. */
int stretches_add_within(struct stretches *out, const struct stretches *stretches,
			 const struct stretch *window);

static inline uint64_t stretch_ns(const struct stretch *stretch)
{
	return stretch->end_ns - stretch->start_ns;
}

struct timed_sample {
	uint64_t time_ns;
	const struct resolved_stack *stack;
	bool in_user;
	/* The spin or the interrupt that it is a sample of; NULL if it is of the task's own work. */
	const struct interval *within;
};

struct task_timeline {
	/* Running is broken up by spins and interrupts. Time that is missing is not known. */
	struct stretches states;
	struct timed_sample *samples; /* in the order of time */
	size_t nr_samples;
};

struct timelines;

/* What is passed must outlive the result. Returns 0 or -ENOMEM. */
int timelines_new(const struct spike *spike, struct stack_cache *stacks, struct timelines **ret);
void timelines_free(struct timelines *timelines);
DEFINE_RELEASE(timelines_release, struct timelines *, timelines_free)

/* Fails as stack_resolve() does. */
int timelines_task(struct timelines *timelines, const struct spike_task *task,
		   const struct task_timeline **ret);
/* Who had a CPU, which is below timelines_nr_cpus(). */
const struct stretches *timelines_cpu(const struct timelines *timelines, unsigned int cpu);
unsigned int timelines_nr_cpus(const struct timelines *timelines);

/* The place of the first sample after @time_ns. */
size_t timeline_find_sample(const struct task_timeline *timeline, uint64_t time_ns);

#endif
