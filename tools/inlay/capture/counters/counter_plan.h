/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses what to sample, from what was asked and what the machine allows. Errors are reported. */
#ifndef INLAY_CAPTURE_COUNTERS_COUNTER_PLAN_H
#define INLAY_CAPTURE_COUNTERS_COUNTER_PLAN_H

#include "capture/counters/cpu_event.h"
#include "capture/target/cgroup.h"
#include "trace/sample.h"
#include "util/containers/array.h"

#define DEFAULT_SAMPLE_HZ 3000

struct counter_request {
	const struct strlist *names; /* may be NULL */
	uint64_t hz; /* 0 for the default */
	const struct idset *cpus; /* online, and not empty; must outlive the plan */
	bool all_tasks; /* so counters that follow single tasks will not do */
	const struct cgroup *cgroup; /* may be NULL; must outlive the plan */
};

struct counter_plan {
	struct sampling sampling; /* as far as it is known before a run */
	const struct counter_type *types[MAX_COUNTERS];
	const struct idset *cpus;
	const struct cgroup *cgroup;
	struct pmus pmus;
	unsigned int max_sites; /* the kernel cuts a stack there */
};

/* Clear @plan after a failure too. */
int counter_plan_init(struct counter_plan *plan, const struct counter_request *request);
void counter_plan_clear(struct counter_plan *plan);

#endif
