// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/digest.h"

#include <errno.h>

#include "input/stacks/folded.h"
#include "util/text/units.h"

/* The hashes are summed, so that sorting the lines makes no other run. */
static int add_stack(const struct folded_stack *stack, void *data)
{
	struct run_digest *digest = data;
	uint64_t hash = hash_bytes(&stack->count, sizeof(stack->count));

	for (size_t i = 0; i < stack->nr_frames; i++)
		hash = hash_pair(hash, map_key(stack->frames[i].function) + stack->frames[i].mark);
	digest->fingerprint += hash;
	digest->lacks_newline = stack->lacks_newline;
	return 0;
}

static void add_call(struct run_digest *digest, const struct event *event)
{
	const uint64_t fields[] = {
		digest->fingerprint,
		event->cpu,
		(uint32_t)event->pid,
		event->flags & EVENT_HAS_TIME ? event->time_ns : 0,
		event->flags & EVENT_HAS_DURATION ? event->duration_ns : 0,
		event->func ? map_key(event->func->name) : 0,
	};

	digest->fingerprint = hash_bytes(fields, sizeof(fields));
	digest->nr_calls += event->type != EVENT_EXIT;
	if (event->type != EVENT_ENTRY && event->depth <= 0)
		digest->ending = NULL;
	else if (event->type != EVENT_EXIT && event->func)
		digest->ending = event->func->name;
}

static int read_calls(struct source *source, struct run_digest *digest)
{
	const struct event *events;
	unsigned int flags = 0;
	int count;

	while ((count = source_read(source, &events)) > 0) {
		for (const struct event *at = events; at < events + count; at++) {
			if (at->type != EVENT_ENTRY && at->type != EVENT_EXIT &&
			    at->type != EVENT_LEAF)
				continue;
			add_call(digest, at);
			flags |= at->flags;
		}
	}
	/* Without a clock, two runs may well be alike. */
	if (!(flags & (EVENT_HAS_TIME | EVENT_HAS_DURATION)))
		digest->fingerprint = 0;
	return count;
}

static int read_samples(struct source *source, struct run_digest *digest)
{
	struct sample sample;
	int result;

	while ((result = source_read_sample(source, &sample)) > 0) {
		uint64_t hash = hash_pair(hash_pair(sample.time_ns, sample.period), sample.nr_more);

		if (sample.type == SAMPLE_FORK || sample.counter)
			continue;
		for (unsigned int i = 0; i < sample.stack.nr_sites; i++)
			hash = hash_pair(hash, map_key(sample.stack.sites[i]));
		digest->fingerprint += hash;
		digest->nr_samples += 1 + sample.nr_more;
	}
	return result;
}

int digest_read(struct source *source, bool counts_calls, struct run_digest *ret)
{
	int err;

	*ret = (struct run_digest){};
	if (source->info.format != FORMAT_FOLDED) {
		err = source->info.content & TRACE_SAMPLES_ONLY ? 0 : read_calls(source, ret);
		return err || !source->info.sampling.nr_counters ? err : read_samples(source, ret);
	}
	err = folded_read(source, add_stack, ret);
	if (counts_calls)
		ret->fingerprint = 0;
	return err;
}

/* The first run of @series that is the same as @run, or NULL. */
static const struct diff_run *find_original(const struct series *series, const struct diff_run *run)
{
	uint64_t fingerprint = run->digest.fingerprint;

	for (size_t i = 0; fingerprint && i < series->nr_runs; i++) {
		if (series->runs[i].digest.fingerprint == fingerprint)
			return &series->runs[i];
	}
	return NULL;
}

static bool has_own_run(const struct series *series, const struct series *other)
{
	for (size_t i = 0; i < series->nr_runs; i++) {
		if (!find_original(other, &series->runs[i]))
			return true;
	}
	return false;
}

/* Marks the runs of @series that repeat one of side @home. */
static int mark_side(struct result *result, struct series *series, enum diff_side home)
{
	const struct diff_run *first = NULL;
	size_t count = 0;
	char more[48] = "";

	for (struct diff_run *run = series->runs; run < series->runs + series->nr_runs; run++) {
		const struct diff_run *original = find_original(&result->series[home], run);

		if (run->is_copy || !original || original == run)
			continue;
		if (strlist_add(&series->copies, run->path))
			return -ENOMEM;
		run->is_copy = true;
		first = first ?: run;
		count++;
	}
	if (!count)
		return 0;
	if (count > 1)
		snprintf(more, sizeof(more), "; so it is with %zu more file%s", count - 1,
			 plural(count - 1));
	return result_warn(result, "%s is the same run as %s, and is counted once, in %s%s",
			   first->path, find_original(&result->series[home], first)->path,
			   side_name(home), more);
}

int digest_mark_copies(struct result *result)
{
	struct series *base = &result->series[SIDE_BASE], *new = &result->series[SIDE_NEW];

	if (mark_side(result, base, SIDE_BASE) || mark_side(result, new, SIDE_NEW))
		return -ENOMEM;
	if (has_own_run(new, base))
		return mark_side(result, new, SIDE_BASE);
	if (has_own_run(base, new))
		return mark_side(result, base, SIDE_NEW);
	return result_warn(result, "%s and %s hold the same runs, so nothing can differ",
			   base->path, new->path);
}
