// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/waits/causes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"

/* A task that sleeps for a set time has itself to blame, and not the timer. */
static bool ends_timed_sleep(const struct wait_agent *agent)
{
	return agent->handler && (strcmp(agent->handler, "hrtimer_wakeup") == 0 ||
				  strcmp(agent->handler, "process_timeout") == 0);
}

struct culprit explanation_culprit(const struct explained_spike *explanation)
{
	for (size_t at = explanation->chain_length; at--;) {
		const struct wait_agent *agent = explanation->chain[at]->by;

		if (agent && !(at && ends_timed_sleep(agent)))
			return (struct culprit){ agent, at + 1 < explanation->chain_length ?
								explanation->chain[at + 1] :
								NULL };
	}
	return (struct culprit){};
}

static struct activity activity_of(const struct wait_part *part)
{
	struct activity activity = { PART_UNKNOWN };

	if (!part)
		return activity;
	activity = (struct activity){ part->state, part->spins, wait_stack_name(&part->stack) };
	if (part->state == PART_BLOCKED)
		activity.position = part->stack.position;
	else if (part->state == PART_IRQ)
		activity.place = part->handler ?: part->interrupt.name;
	else if (part->state == PART_PREEMPTED)
		activity.place = NULL;
	return activity;
}

static uint64_t hash_activity(uint64_t hash, const struct activity *activity)
{
	hash = hash_pair(hash, activity->state * 2 + activity->spins);
	hash = hash_pair(hash, map_key(activity->place));
	hash = hash_pair(hash, map_key(activity->position.file));
	return hash_pair(hash, activity->position.line);
}

static struct spike_cause *get_cause(struct spike_causes *causes, const struct spike_cause *key)
{
	uint64_t own = hash_activity(map_key(key->function), &key->own);
	uint64_t other = hash_pair(hash_pair(map_key(key->comm), map_key(key->interrupt.name)),
				   hash_activity(map_key(key->handler), &key->activity));
	struct spike_cause *cause = map_get(&causes->by_hash, own, other);

	if (cause)
		return cause;
	cause = arena_copy(&causes->arena, key, sizeof(*key));
	if (!cause || array_reserve(&causes->items, &causes->capacity, causes->count + 1) ||
	    map_put(&causes->by_hash, own, other, cause))
		return NULL;
	return causes->items[causes->count++] = cause;
}

int spike_causes_add(struct spike_causes *causes, const struct explained_spike *explanation)
{
	struct culprit culprit = explanation_culprit(explanation);
	struct spike_cause key = { explanation->function,
				   activity_of(explanation->chain_length ? explanation->chain[0] :
									   NULL),
				   .activity = activity_of(culprit.part) };
	struct spike_cause *cause;

	if (culprit.agent && agent_is_idle(culprit.agent) && key.activity.state != PART_IRQ) {
		key.activity = activity_of(NULL);
		key.comm = "the idle task";
	} else if (culprit.agent && culprit.agent->task) {
		key.comm = intern(culprit.agent->task->comm);
		if (!key.comm)
			return -ENOMEM;
	} else if (culprit.agent) {
		key.interrupt = culprit.agent->interrupt;
		key.handler = culprit.agent->handler;
	} else if (key.own.state == PART_IRQ) {
		key.interrupt = explanation->chain[0]->interrupt;
		key.handler = explanation->chain[0]->handler;
	}
	cause = get_cause(causes, &key);
	if (!cause)
		return -ENOMEM;
	cause->nr_spikes++;
	cause->total_ns += explanation->duration_ns;
	cause->longest_ns = max(cause->longest_ns, explanation->duration_ns);
	return 0;
}

static int cause_order(const void *left, const void *right)
{
	const struct spike_cause *a = *(struct spike_cause *const *)left,
				 *b = *(struct spike_cause *const *)right;

	return compare(b->total_ns, a->total_ns) ?: compare(b->nr_spikes, a->nr_spikes);
}

void spike_causes_sort(struct spike_causes *causes)
{
	array_sort(causes->items, causes->count, sizeof(void *), cause_order);
}

void spike_causes_clear(struct spike_causes *causes)
{
	free(causes->items);
	map_clear(&causes->by_hash);
	arena_clear(&causes->arena);
}
