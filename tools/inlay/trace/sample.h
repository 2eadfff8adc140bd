/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples: the kernel's stack at the moments when a counter has counted a period. */
#ifndef INLAY_TRACE_SAMPLE_H
#define INLAY_TRACE_SAMPLE_H

#include <stdbool.h>
#include <stdint.h>

#include "trace/refs.h"

#define MAX_COUNTERS 10
/* Of other profilers: its samples are of time asleep. */
#define OFF_CPU_COUNTER "offcpu-time"

struct sampled_counter {
	const char *name; /* interned, as perf spells it */
	double scale; /* what its periods are multiplied by: above 1 if it had to share the PMU */
};

/* How a run was sampled. Zeroed if it was not. */
struct sampling {
	/* The first is the one that measures time: a clock, or cycles. */
	struct sampled_counter counters[MAX_COUNTERS];
	unsigned int nr_counters;
	double ns_per_count; /* of the first counter; 0 if its samples do not tell time */
	uint64_t hz; /* samples of each counter in a second on a busy CPU; 0 if not known */
	bool maskable; /* no sample is taken while interrupts are off */
	bool per_task; /* each task had counters of its own, which miss its start and its end */
	bool is_foreign; /* another profiler took them */

	uint64_t nr_lost; /* records that the buffers had no room for */
	uint64_t nr_throttles; /* how often the kernel paused a counter for sampling too fast */
	uint64_t throttled_ns; /* the sum of those pauses */
};

/* Recordings store these numbers. */
enum sample_type {
	SAMPLE_KERNEL,
	SAMPLE_USER, /* it has no stack */
	SAMPLE_GUEST, /* nor has this one: the task was running a virtual machine */
	SAMPLE_FORK, /* no sample, but news that the task was made by parent_pid */
	NR_SAMPLE_TYPES
};

/* A kernel stack as a trace gives it. */
struct stack_ref {
	const struct site_ref *const *sites; /* the innermost first */
	unsigned int nr_sites;
	bool interrupted; /* the first site is the next instruction to run, and no return address */
	bool truncated; /* the outermost sites are missing */
};

struct sample {
	enum sample_type type;
	unsigned int counter; /* its place in sampling.counters */
	uint64_t period; /* how much of the counter it stands for */
	uint64_t nr_more; /* so many more samples had this stack; the period is that of all */
	uint64_t time_ns; /* on the trace's clock */
	unsigned int cpu;
	int32_t pid, tgid;
	int32_t parent_pid, parent_tgid;
	const char *comm; /* interned */
	struct stack_ref stack;
};

/* The place of the counter @name, or -1. */
int sampling_find_counter(const struct sampling *sampling, const char *name);
/* Whether its time is that off the CPU. */
bool sampling_is_off_cpu(const struct sampling *sampling);
/* How much of its counter @sample stands for, with the scale applied. */
uint64_t sample_count(const struct sampling *sampling, const struct sample *sample);
/* How much time it stands for: 0 unless it is of the first counter. */
uint64_t sample_ns(const struct sampling *sampling, const struct sample *sample);

#endif
