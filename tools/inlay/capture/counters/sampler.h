/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples the running kernel through perf_event_open. Errors are reported here. */
#ifndef INLAY_CAPTURE_COUNTERS_SAMPLER_H
#define INLAY_CAPTURE_COUNTERS_SAMPLER_H

#include "capture/counters/counter_plan.h"
#include "capture/counters/live_symbols.h"
#include "trace/task_set.h"

/* What it points to must outlive the sampler. */
struct sampler_config {
	const struct counter_plan *plan;
	struct task_set *tasks; /* whose samples to hand over; inlay's own never are */
	uint64_t buffer_size; /* bytes for each CPU; 0 to choose */
	/*
	 * The buffers keep the newest samples, for sampler_snapshot(). Forks are not followed, and a
	 * task has the name that it had when it was first handed over.
	 */
	bool overwrite;
	struct live_symbols *symbols;

	/* Gets the samples in the order of time. Returns 0, or a negative errno that is passed up. */
	int (*visit)(const struct sample *sample, void *context);
	void *context;
};

struct sampler;

/* Sets everything up, and follows forks from here on. */
int sampler_new(const struct sampler_config *config, struct sampler **ret);
/* Accepts NULL. */
void sampler_free(struct sampler *sampler);
DEFINE_RELEASE(sampler_release, struct sampler *, sampler_free)

void sampler_start(struct sampler *sampler);
/*
 * Hands over the new samples, unless the buffers overwrite, and varies the period. Sets *@due_ns to
 * when, by clock_now_ns(), it must be called again: in about 10 ms.
 */
int sampler_poll(struct sampler *sampler, uint64_t *due_ns);
/*
 * Hands over the samples between two times on the trace's clock that the buffers still have. Sets
 * *@whole_from_ns to the time from which none has been overwritten.
 */
int sampler_snapshot(struct sampler *sampler, uint64_t from_ns, uint64_t to_ns,
		     uint64_t *whole_from_ns);
/* Hands over the last samples. */
int sampler_stop(struct sampler *sampler);

/* Its scales and its ns_per_count are final after sampler_stop(). */
const struct sampling *sampler_sampling(const struct sampler *sampler);

#endif
