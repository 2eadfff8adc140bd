// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/waits/timeline.h"

#include <errno.h>
#include <stdlib.h>

#include "analysis/waits/landmarks.h"
#include "util/containers/array.h"

/* The timeline is worked out only for a task that turns out to matter. */
struct task_intervals {
	struct stretches states, interrupts, spins;
	const struct interval **samples;
	size_t nr_samples, capacity;
	bool is_done;
	struct task_timeline timeline;
};

struct timelines {
	const struct spike *spike;
	struct stack_cache *stacks;
	struct map tasks;
	struct stretches *cpus;
	size_t nr_cpus;
	struct arena arena;
};

int stretches_add(struct stretches *stretches, struct stretch stretch)
{
	/* Only a damaged file has intervals that overlap. */
	if (stretches->count)
		stretch.start_ns = max(stretch.start_ns,
				       stretches->items[stretches->count - 1].end_ns);
	if (stretch.start_ns >= stretch.end_ns)
		return 0;
	if (array_reserve(&stretches->items, &stretches->capacity, stretches->count + 1))
		return -ENOMEM;
	stretches->items[stretches->count++] = stretch;
	return 0;
}

void stretches_clear(struct stretches *stretches)
{
	free(stretches->items);
	*stretches = (struct stretches){};
}

/* The place of the first that ends after @time_ns. */
static size_t stretches_find(const struct stretches *stretches, uint64_t time_ns)
{
	return array_count_up_to(stretches->items, stretches->count, end_ns, time_ns);
}

static const struct interval *interval_at(const struct stretches *stretches, uint64_t time_ns)
{
	size_t at = stretches_find(stretches, time_ns);

	return at < stretches->count && stretches->items[at].start_ns <= time_ns ?
		       stretches->items[at].interval :
		       NULL;
}

int stretches_add_within(struct stretches *out, const struct stretches *stretches,
			 const struct stretch *window)
{
	for (size_t i = stretches_find(stretches, window->start_ns);
	     i < stretches->count && stretches->items[i].start_ns < window->end_ns; i++) {
		const struct stretch *stretch = &stretches->items[i];

		if (stretches_add(out, (struct stretch){ max(stretch->start_ns, window->start_ns),
							 min(stretch->end_ns, window->end_ns),
							 stretch->interval }))
			return -ENOMEM;
	}
	return 0;
}

static struct task_intervals *intervals_of(struct timelines *timelines,
					   const struct spike_task *task)
{
	return map_get_or_new(&timelines->tasks, map_key(task), 0, &timelines->arena,
			      sizeof(struct task_intervals));
}

/* A watched function may be one that interrupts call. Then the interrupt is where it runs. */
static bool holds_the_call(const struct spike *spike, const struct interval *interrupt)
{
	return interrupt->task == spike->task && interrupt->start_ns <= spike->start_ns &&
	       interrupt->end_ns >= spike->end_ns;
}

static int add_interval(struct timelines *timelines, const struct interval *interval)
{
	struct task_intervals *task = intervals_of(timelines, interval->task);
	struct stretch stretch = { interval->start_ns, interval->end_ns, interval };

	if (!task || array_reserve(&timelines->cpus, &timelines->nr_cpus, interval->cpu + 1))
		return -ENOMEM;
	switch (interval->kind) {
	case INTERVAL_SAMPLE:
		if (array_reserve(&task->samples, &task->capacity, task->nr_samples + 1))
			return -ENOMEM;
		task->samples[task->nr_samples++] = interval;
		return 0;
	case INTERVAL_INTERRUPTED:
		return holds_the_call(timelines->spike, interval) ?
			       0 :
			       stretches_add(&task->interrupts, stretch);
	case INTERVAL_SPINNING:
		return stretches_add(&task->spins, stretch);
	case INTERVAL_ON_CPU:
		return stretches_add(&timelines->cpus[interval->cpu], stretch);
	case INTERVAL_RUNNING:
		if (stretches_add(&timelines->cpus[interval->cpu], stretch))
			return -ENOMEM;
		fallthrough;
	default:
		return stretches_add(&task->states, stretch);
	}
}

static int start_order(const void *left, const void *right)
{
	const struct interval *a = *(struct interval *const *)left,
			      *b = *(struct interval *const *)right;

	return a->start_ns != b->start_ns ? compare(a->start_ns, b->start_ns) : compare(a, b);
}

int timelines_new(const struct spike *spike, struct stack_cache *stacks, struct timelines **ret)
{
	struct timelines *timelines __cleanup(timelines_release) = calloc(1, sizeof(*timelines));
	const struct interval **sorted __cleanup(memory_release) = calloc(spike->nr_intervals + 1,
									  sizeof(void *));

	if (!timelines || !sorted)
		return -ENOMEM;
	*timelines = (struct timelines){ spike, stacks };
	for (size_t i = 0; i < spike->nr_intervals; i++)
		sorted[i] = &spike->intervals[i];
	array_sort(sorted, spike->nr_intervals, sizeof(void *), start_order);
	for (size_t i = 0; i < spike->nr_intervals; i++) {
		if (add_interval(timelines, sorted[i]))
			return -ENOMEM;
	}
	*ret = take(timelines);
	return 0;
}

void timelines_free(struct timelines *timelines)
{
	map_for_each(entry, &timelines->tasks) {
		struct task_intervals *task = entry->value;

		stretches_clear(&task->states);
		stretches_clear(&task->interrupts);
		stretches_clear(&task->spins);
		stretches_clear(&task->timeline.states);
		free(task->samples);
	}
	for (size_t cpu = 0; cpu < timelines->nr_cpus; cpu++)
		stretches_clear(&timelines->cpus[cpu]);
	free(timelines->cpus);
	map_clear(&timelines->tasks);
	arena_clear(&timelines->arena);
	free(timelines);
}

const struct stretches *timelines_cpu(const struct timelines *timelines, unsigned int cpu)
{
	return &timelines->cpus[cpu];
}

unsigned int timelines_nr_cpus(const struct timelines *timelines)
{
	return timelines->nr_cpus;
}

size_t timeline_find_sample(const struct task_timeline *timeline, uint64_t time_ns)
{
	return array_count_up_to(timeline->samples, timeline->nr_samples, time_ns, time_ns);
}

/* What a spin that no event tells of is a piece of. */
static const struct interval sampled_spin = { .kind = INTERVAL_SPINNING };

/* A timer takes its sample in a hard interrupt of its own, which is not in the sample's stack. */
static const struct interval *find_context(const struct task_intervals *task,
					   const struct timed_sample *sample)
{
	const struct interval *interrupt = interval_at(&task->interrupts, sample->time_ns);
	const struct interval *spin = interval_at(&task->spins, sample->time_ns);

	if (interrupt && !sample->in_user &&
	    (interrupt->interrupt.kind == INTERRUPT_SOFT ||
	     sample->stack->interrupt < sample->stack->nr_frames))
		return interrupt;
	if (spin)
		return spin;
	return sample->stack->marks & MARK_SPIN ? &sampled_spin : NULL;
}

static int resolve_samples(struct timelines *timelines, struct task_intervals *task)
{
	struct task_timeline *timeline = &task->timeline;

	timeline->samples = arena_alloc(&timelines->arena,
					(task->nr_samples + 1) * sizeof(*timeline->samples));
	if (!timeline->samples)
		return -ENOMEM;
	for (; timeline->nr_samples < task->nr_samples; timeline->nr_samples++) {
		const struct interval *interval = task->samples[timeline->nr_samples];
		struct timed_sample *sample = &timeline->samples[timeline->nr_samples];
		int err = stack_cache_get(timelines->stacks, interval->stack, &sample->stack);

		if (err)
			return err;
		sample->time_ns = interval->start_ns;
		sample->in_user = !interval->stack;
		sample->within = find_context(task, sample);
	}
	return 0;
}

/* Each sample stands for the time that is nearer to it than to the next. */
static int find_sampled_spins(const struct task_timeline *timeline, uint64_t period_ns,
			      struct stretches *spins)
{
	for (size_t i = 0; i < timeline->nr_samples; i++) {
		const struct timed_sample *sample = &timeline->samples[i];
		struct stretch stretch = { sample->time_ns - min(sample->time_ns, period_ns / 2),
					   sample->time_ns + period_ns / 2, &sampled_spin };

		if (sample->within != &sampled_spin)
			continue;
		/* The period varies, and a virtual machine's timer can be late. */
		if (i + 1 < timeline->nr_samples && sample[1].within == &sampled_spin &&
		    sample[1].time_ns - sample->time_ns < 16 * period_ns)
			stretch.end_ns = sample[1].time_ns;
		if (stretches_add(spins, stretch))
			return -ENOMEM;
	}
	return 0;
}

static bool is_on_cpu(const struct stretch *stretch)
{
	return stretch->interval->kind == INTERVAL_RUNNING ||
	       stretch->interval->kind == INTERVAL_SPINNING;
}

/* Lets the stretches of @top replace what they cover of the time on a CPU in @states. */
static int overlay(struct stretches *states, const struct stretches *top)
{
	struct stretches below __cleanup(stretches_clear) = *states;
	struct stretches pieces __cleanup(stretches_clear) = {};

	*states = (struct stretches){};
	for (size_t i = 0; i < below.count; i++) {
		struct stretch rest = below.items[i];

		pieces.count = 0;
		if (is_on_cpu(&rest) && stretches_add_within(&pieces, top, &rest))
			return -ENOMEM;
		for (size_t j = 0; j < pieces.count; j++) {
			if (stretches_add(states,
					  (struct stretch){ rest.start_ns, pieces.items[j].start_ns,
							    rest.interval }) ||
			    stretches_add(states, pieces.items[j]))
				return -ENOMEM;
		}
		if (stretches_add(states, rest))
			return -ENOMEM;
	}
	return 0;
}

/* If the oldest sample that is left shows a spin, the task may have been spinning before it too. */
static void forget_unsampled(struct task_timeline *timeline, const struct spike *spike)
{
	struct stretches *states = &timeline->states;
	size_t kept = 0;

	if (spike->sampled_from_ns <= spike->start_ns || !timeline->nr_samples ||
	    timeline->samples[0].within != &sampled_spin)
		return;
	for (size_t i = 0; i < states->count; i++) {
		struct stretch state = states->items[i];

		if (state.interval->kind == INTERVAL_RUNNING)
			state.start_ns = max(state.start_ns, spike->sampled_from_ns);
		if (state.start_ns < state.end_ns)
			states->items[kept++] = state;
	}
	states->count = kept;
}

static int make_timeline(struct timelines *timelines, struct task_intervals *task)
{
	struct stretches sampled_spins __cleanup(stretches_clear) = {};
	struct stretches *states = &task->timeline.states;
	int err = resolve_samples(timelines, task);

	if (err)
		return err;
	*states = task->states;
	task->states = (struct stretches){};
	forget_unsampled(&task->timeline, timelines->spike);
	if (find_sampled_spins(&task->timeline, timelines->spike->sample_period_ns,
			       &sampled_spins) ||
	    overlay(states, &sampled_spins) || overlay(states, &task->spins) ||
	    overlay(states, &task->interrupts))
		return -ENOMEM;
	return 0;
}

int timelines_task(struct timelines *timelines, const struct spike_task *task,
		   const struct task_timeline **ret)
{
	struct task_intervals *intervals = intervals_of(timelines, task);

	if (!intervals)
		return -ENOMEM;
	*ret = &intervals->timeline;
	if (intervals->is_done)
		return 0;
	intervals->is_done = true;
	return make_timeline(timelines, intervals);
}
