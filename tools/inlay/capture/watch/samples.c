// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/samples.h"

#include <errno.h>

#include "capture/counters/sampler.h"
#include "util/clock.h"
#include "util/containers/map.h"
#include "util/log.h"

/* The rate is such that a call which is just slow enough has a few samples, within these bounds. */
#define SAMPLES_PER_SPIKE 4
#define MIN_HZ 500U
#define MAX_HZ 4000U
#define PERCENTILE_HZ 1000
/* About eight seconds at the least rate. Each spike costs a copy of it. */
#define RING_SIZE (1 << 20)

struct watch_samples {
	struct counter_plan plan;
	struct task_set everything;
	struct sampler *sampler;

	/* During watch_samples_select(). */
	struct map running; /* by pid; the idle tasks are left out */
	struct interval_list *list;
	struct arena *arena;
};

static const struct stack_ref *copy_stack(struct arena *arena, const struct stack_ref *stack)
{
	struct stack_ref copy = *stack;

	copy.sites = arena_copy(arena, stack->sites, stack->nr_sites * sizeof(void *));
	return copy.sites ? arena_copy(arena, &copy, sizeof(copy)) : NULL;
}

static int add_sample(const struct sample *sample, void *context)
{
	struct watch_samples *samples = context;
	struct interval interval = { sample->time_ns, sample->time_ns, INTERVAL_SAMPLE, sample->cpu,
				     map_get(&samples->running, sample->pid, 0) };

	if (!interval.task || sample->counter)
		return 0;
	if (sample->type == SAMPLE_KERNEL) {
		interval.stack = copy_stack(samples->arena, &sample->stack);
		if (!interval.stack)
			return -ENOMEM;
	}
	return interval_list_add(samples->list, &interval);
}

static int open_sampler(struct watch_samples *samples, const struct slow_limit *above,
			const struct idset *cpus, struct live_symbols *symbols)
{
	uint64_t hz = above->ns ? SAMPLES_PER_SPIKE * NSEC_PER_SEC / above->ns : PERCENTILE_HZ;
	const struct counter_request request = { NULL, min(max(hz, MIN_HZ), MAX_HZ), cpus, true };
	const struct sampler_config config = {
		.plan = &samples->plan,
		.tasks = &samples->everything,
		.buffer_size = RING_SIZE,
		.overwrite = true,
		.symbols = symbols,
		.visit = add_sample,
		.context = samples,
	};
	/* Which counter it takes is of no account here. */
	enum log_level level = log_set_level(LOG_WARNING);
	int err = counter_plan_init(&samples->plan, &request);

	log_set_level(level);
	if (err)
		return err;
	samples->everything.everything = true;
	return sampler_new(&config, &samples->sampler);
}

int watch_samples_start(const struct slow_limit *above, const struct idset *cpus,
			struct live_symbols *symbols, struct watch_samples **ret)
{
	struct watch_samples *samples __cleanup(watch_samples_release) = calloc(1,
										sizeof(*samples));
	int err = samples ? open_sampler(samples, above, cpus, symbols) : -ENOMEM;

	*ret = NULL;
	if (err == -ENOMEM)
		return err;
	if (err) {
		log_warning("going on without samples: where a task runs will not be known");
		return 0;
	}
	sampler_start(samples->sampler);
	*ret = take(samples);
	return 0;
}

void watch_samples_free(struct watch_samples *samples)
{
	sampler_free(samples->sampler);
	counter_plan_clear(&samples->plan);
	map_clear(&samples->running);
	free(samples);
}

int watch_samples_keep_up(struct watch_samples *samples)
{
	uint64_t due_ns;

	return sampler_poll(samples->sampler, &due_ns);
}

int watch_samples_select(struct watch_samples *samples, struct spike *spike,
			 struct interval_list *list, struct arena *arena)
{
	map_clear(&samples->running);
	for (size_t i = 0; i < list->count; i++) {
		const struct spike_task *task = list->items[i].task;

		if (list->items[i].kind == INTERVAL_RUNNING && task->pid &&
		    map_put(&samples->running, task->pid, 0, (void *)task))
			return -ENOMEM;
	}
	samples->list = list;
	samples->arena = arena;
	spike->sample_period_ns = NSEC_PER_SEC / samples->plan.sampling.hz;
	return sampler_snapshot(samples->sampler, spike->start_ns, spike->end_ns,
				&spike->sampled_from_ns);
}
