// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/waits/rivals.h"

#include <errno.h>
#include <stdlib.h>

#include "util/containers/array.h"

/* Adds up time by task. */
struct tally {
	struct map tasks;
	struct arena arena;
	struct stretches pieces;
};

static void tally_clear(struct tally *tally)
{
	map_clear(&tally->tasks);
	arena_clear(&tally->arena);
	stretches_clear(&tally->pieces);
}

void rivals_clear(struct rivals *rivals)
{
	free(rivals->items);
}

static int tally_cpu(struct tally *tally, const struct stretches *cpu, const struct stretch *window)
{
	tally->pieces.count = 0;
	if (stretches_add_within(&tally->pieces, cpu, window))
		return -ENOMEM;
	for (size_t i = 0; i < tally->pieces.count; i++) {
		const struct stretch *piece = &tally->pieces.items[i];
		struct rival *rival = map_get_or_new(&tally->tasks, map_key(piece->interval->task),
						     0, &tally->arena, sizeof(*rival));

		if (!rival)
			return -ENOMEM;
		rival->task = piece->interval->task;
		rival->ns += stretch_ns(piece);
	}
	return 0;
}

static int rival_order(const void *left, const void *right)
{
	const struct rival *a = left, *b = right;

	if (a->ns != b->ns)
		return compare(b->ns, a->ns);
	return compare(a->task->pid, b->task->pid) ?: strcmp(a->task->comm, b->task->comm);
}

static int list_rivals(const struct tally *tally, struct rivals *rivals)
{
	if (array_reserve(&rivals->items, &rivals->capacity, tally->tasks.count))
		return -ENOMEM;
	map_for_each(entry, &tally->tasks) {
		const struct rival *rival = entry->value;

		if (rival->ns)
			rivals->items[rivals->count++] = *rival;
		rivals->total_ns += rival->ns;
	}
	array_sort(rivals->items, rivals->count, sizeof(*rivals->items), rival_order);
	return 0;
}

int rivals_for_cpu(struct timelines *timelines, const struct stretches *waits, struct rivals *ret)
{
	struct tally tally __cleanup(tally_clear) = {};

	for (size_t i = 0; i < waits->count; i++) {
		const struct stretch *wait = &waits->items[i];

		if (tally_cpu(&tally, timelines_cpu(timelines, wait->interval->cpu), wait))
			return -ENOMEM;
	}
	return list_rivals(&tally, ret);
}

/* How a task spent some windows. */
struct usage {
	uint64_t running_ns, other_ns; /* the second: in interrupts, or spinning on another lock */
	uint64_t nr_samples, nr_user;
};

static int add_usage(struct usage *usage, const struct task_timeline *timeline,
		     const struct stretch *window, uint64_t lock, struct stretches *pieces)
{
	pieces->count = 0;
	if (stretches_add_within(pieces, &timeline->states, window))
		return -ENOMEM;
	for (size_t i = 0; i < pieces->count; i++) {
		const struct interval *interval = pieces->items[i].interval;

		if (interval->kind == INTERVAL_RUNNING && interval->task->pid)
			usage->running_ns += stretch_ns(&pieces->items[i]);
		else if (interval->kind == INTERVAL_INTERRUPTED ||
			 (interval->kind == INTERVAL_SPINNING && interval->lock != lock))
			usage->other_ns += stretch_ns(&pieces->items[i]);
	}
	return 0;
}

/* A spin is broken up by the very interrupts that take samples, so take those of its whole stretch. */
static void count_samples(struct usage *usage, const struct task_timeline *timeline,
			  const struct stretches *spins)
{
	size_t end = timeline_find_sample(timeline, spins->items[spins->count - 1].end_ns);

	for (size_t i = timeline_find_sample(timeline, spins->items[0].start_ns); i < end; i++) {
		usage->nr_samples += !timeline->samples[i].within;
		usage->nr_user += timeline->samples[i].in_user;
	}
}

static int keep_kernel_time(struct timelines *timelines, const struct stretches *spins,
			    uint64_t lock, struct rival *rival)
{
	struct stretches pieces __cleanup(stretches_clear) = {};
	const struct task_timeline *timeline;
	struct usage usage = {};
	int err = timelines_task(timelines, rival->task, &timeline);

	for (size_t i = 0; !err && i < spins->count; i++)
		err = add_usage(&usage, timeline, &spins->items[i], lock, &pieces);
	if (err)
		return err;
	count_samples(&usage, timeline, spins);
	/* Without samples, it may have had interrupts off all along. */
	if (usage.nr_user >= usage.nr_samples && usage.nr_user)
		usage.running_ns = 0;
	else if (usage.nr_user)
		usage.running_ns -= (double)usage.running_ns * usage.nr_user / usage.nr_samples;
	rival->ns = usage.running_ns + usage.other_ns;
	return 0;
}

int rivals_for_lock(struct timelines *timelines, const struct stretches *spins, uint64_t lock,
		    struct rivals *ret)
{
	struct tally tally __cleanup(tally_clear) = {};

	for (unsigned int cpu = 0; cpu < timelines_nr_cpus(timelines); cpu++) {
		for (size_t i = 0; i < spins->count; i++) {
			if (tally_cpu(&tally, timelines_cpu(timelines, cpu), &spins->items[i]))
				return -ENOMEM;
		}
	}
	map_for_each(entry, &tally.tasks) {
		int err = keep_kernel_time(timelines, spins, lock, entry->value);

		if (err)
			return err;
	}
	return list_rivals(&tally, ret);
}
