// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/waits/division.h"

#include <errno.h>
#include <stdlib.h>

#include "util/containers/array.h"

struct share_key {
	uint64_t what, who;
};

static uint64_t interrupt_key(const struct interrupt *interrupt)
{
	return hash_pair(hash_pair(interrupt->kind, map_key(interrupt->name)),
			 map_key(interrupt->callback));
}

/* No stack has an address as low as the number of a kind. NULL stands for unknown time. */
static struct share_key key_of(const struct interval *interval)
{
	if (!interval)
		return (struct share_key){ NR_INTERVAL_KINDS };
	switch (interval->kind) {
	case INTERVAL_BLOCKED:
	case INTERVAL_UNBORN:
		return (struct share_key){ map_key(interval->stack) ?: interval->kind,
					   map_key(interval->waker) ?:
						   interrupt_key(&interval->interrupt) };
	case INTERVAL_INTERRUPTED:
		return (struct share_key){ interval->kind, interrupt_key(&interval->interrupt) };
	case INTERVAL_SPINNING:
		return (struct share_key){ interval->kind, interval->lock };
	default:
		return (struct share_key){ interval->kind };
	}
}

static enum part_state state_of(const struct interval *interval)
{
	switch (interval ? interval->kind : NR_INTERVAL_KINDS) {
	case INTERVAL_RUNNING:
		return PART_RUNNING;
	case INTERVAL_RUNNABLE:
		return PART_PREEMPTED;
	case INTERVAL_INTERRUPTED:
		return PART_IRQ;
	case NR_INTERVAL_KINDS:
		return PART_UNKNOWN;
	default:
		return PART_BLOCKED;
	}
}

static struct share *find_share(const struct division *division, const struct interval *interval)
{
	struct share_key key = key_of(interval);

	return map_get(&division->by_key, key.what, key.who);
}

static struct share *get_share(struct division *division, const struct interval *interval)
{
	struct share *share = find_share(division, interval);
	struct share_key key = key_of(interval);

	if (share)
		return share;
	share = arena_alloc(&division->arena, sizeof(*share));
	if (!share || array_reserve(&division->shares, &division->capacity, division->count + 1) ||
	    map_put(&division->by_key, key.what, key.who, share))
		return NULL;
	share->state = state_of(interval);
	return division->shares[division->count++] = share;
}

/* A task that is woken keeps the stack of its sleep, however often it is moved to another CPU. */
static bool follows_wakeup(const struct task_timeline *timeline, const struct stretch *piece)
{
	const struct stretches *states = &timeline->states;
	size_t at = array_count_up_to(states->items, states->count, end_ns, piece->start_ns);

	for (size_t moves = 0; at && moves < 8; at--, moves++) {
		enum interval_kind kind = states->items[at - 1].interval->kind;

		if (kind != INTERVAL_RUNNABLE)
			return kind == INTERVAL_BLOCKED || kind == INTERVAL_UNBORN;
	}
	return false;
}

static int add_piece(struct division *division, const struct task_timeline *timeline,
		     const struct stretch *piece)
{
	struct share *share = get_share(division, piece->interval);

	if (!share)
		return -ENOMEM;
	share->ns += stretch_ns(piece);
	share->count += !share->stretches.count ||
			share->stretches.items[share->stretches.count - 1].interval !=
				piece->interval;
	if (stretch_ns(piece) > share->longest_ns) {
		share->longest_ns = stretch_ns(piece);
		share->typical = piece->interval;
	}
	if (share->state == PART_PREEMPTED && follows_wakeup(timeline, piece))
		share->after_wakeup_ns += stretch_ns(piece);
	return stretches_add(&share->stretches, *piece);
}

static int add_samples(struct division *division, const struct task_timeline *timeline,
		       const struct stretch *window)
{
	static const struct interval running = { .kind = INTERVAL_RUNNING };
	size_t end = timeline_find_sample(timeline, window->end_ns);

	for (size_t i = timeline_find_sample(timeline, window->start_ns); i < end; i++) {
		struct share *share = find_share(division, timeline->samples[i].within ?: &running);

		if (!share)
			continue;
		if (array_reserve(&share->samples, &share->capacity, share->nr_samples + 1))
			return -ENOMEM;
		share->samples[share->nr_samples++] = timeline->samples[i].stack;
	}
	return 0;
}

static int add_unknown(struct division *division, uint64_t ns)
{
	struct share *share = get_share(division, NULL);

	if (!share)
		return -ENOMEM;
	share->ns = ns;
	return 0;
}

static int count_peers(struct division *division)
{
	struct map sums __cleanup(map_clear) = {};

	for (int pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < division->count; i++) {
			struct share *share = division->shares[i];
			const void *place = share->state == PART_BLOCKED ? share->typical->stack :
									   NULL;
			struct share *sum = map_get_or_new(&sums, map_key(place ?: share), 0,
							   &division->arena, sizeof(*sum));

			if (!sum)
				return -ENOMEM;
			sum->ns += pass ? 0 : share->ns;
			sum->count += !pass;
			share->shared_ns = sum->ns;
			share->nr_peers = sum->count - 1;
		}
	}
	return 0;
}

static uint64_t first_time(const struct share *share)
{
	return share->stretches.count ? share->stretches.items[0].start_ns : UINT64_MAX;
}

static int share_order(const void *left, const void *right)
{
	const struct share *a = *(struct share *const *)left, *b = *(struct share *const *)right;

	return a->ns != b->ns ? compare(b->ns, a->ns) : compare(first_time(a), first_time(b));
}

int division_make(struct division *division, const struct task_timeline *timeline,
		  const struct stretches *windows)
{
	struct stretches pieces __cleanup(stretches_clear) = {};
	uint64_t unknown_ns = 0;
	int err = 0;

	for (size_t i = 0; !err && i < windows->count; i++) {
		unknown_ns += stretch_ns(&windows->items[i]);
		err = stretches_add_within(&pieces, &timeline->states, &windows->items[i]);
	}
	for (size_t i = 0; !err && i < pieces.count; i++) {
		unknown_ns -= stretch_ns(&pieces.items[i]);
		err = add_piece(division, timeline, &pieces.items[i]);
	}
	for (size_t i = 0; !err && i < windows->count; i++)
		err = add_samples(division, timeline, &windows->items[i]);
	if (!err && unknown_ns)
		err = add_unknown(division, unknown_ns);
	if (err)
		return err;
	array_sort(division->shares, division->count, sizeof(void *), share_order);
	return count_peers(division);
}

void division_clear(struct division *division)
{
	for (size_t i = 0; i < division->count; i++) {
		stretches_clear(&division->shares[i]->stretches);
		free(division->shares[i]->samples);
	}
	free(division->shares);
	map_clear(&division->by_key);
	arena_clear(&division->arena);
}
