// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/history.h"

#include <errno.h>

#include "capture/machine.h"
#include "util/containers/array.h"
#include "util/containers/map.h"

#define MIN_INTERVALS 64U

struct shared_task {
	struct spike_task task;
	unsigned int nr_holds;
};

struct shared_stack {
	struct stack_ref stack;
	uint64_t hash;
	unsigned int nr_holds;
	const struct site_ref *sites[];
};

struct history {
	struct live_symbols *symbols;
	struct map stacks; /* by hash and depth */
	struct interval *ring;
	size_t capacity, count, next;
};

int interval_list_add(struct interval_list *list, const struct interval *interval)
{
	if (array_reserve(&list->items, &list->capacity, list->count + 1))
		return -ENOMEM;
	list->items[list->count++] = *interval;
	return 0;
}

int history_new(uint64_t size, struct live_symbols *symbols, struct history **ret)
{
	struct history *history __cleanup(history_release) = calloc(1, sizeof(*history));

	if (!history)
		return -ENOMEM;
	history->symbols = symbols;
	history->capacity = max(size / sizeof(*history->ring), MIN_INTERVALS);
	history->ring = machine_reserve_memory(history->capacity * sizeof(*history->ring));
	if (!history->ring)
		return -ENOMEM;
	*ret = take(history);
	return 0;
}

static struct shared_task *shared_task(const struct spike_task *task)
{
	return container_of(task, struct shared_task, task);
}

static struct shared_stack *shared_stack(const struct stack_ref *stack)
{
	return container_of(stack, struct shared_stack, stack);
}

struct spike_task *history_new_task(int32_t pid)
{
	struct shared_task *shared = malloc(sizeof(*shared));

	if (!shared)
		return NULL;
	*shared = (struct shared_task){ { pid }, 1 };
	return &shared->task;
}

void history_drop_task(const struct spike_task *task)
{
	if (task && !--shared_task(task)->nr_holds)
		free(shared_task(task));
}

static bool is_same_stack(const struct shared_stack *shared, const uint64_t *addrs)
{
	for (unsigned int i = 0; i < shared->stack.nr_sites; i++) {
		if (shared->sites[i]->addr != addrs[i])
			return false;
	}
	return true;
}

static const struct stack_ref *new_stack(struct history *history, const uint64_t *addrs,
					 unsigned int count, uint64_t hash, uint64_t time_ns)
{
	struct shared_stack *shared __cleanup(memory_release) =
		malloc(sizeof(*shared) + count * sizeof(void *));

	if (!shared)
		return NULL;
	*shared = (struct shared_stack){ { shared->sites, count }, hash, 1 };
	for (unsigned int i = 0; i < count; i++) {
		shared->sites[i] = live_symbols_site(history->symbols, addrs[i], time_ns);
		if (!shared->sites[i])
			return NULL;
	}
	if (map_put(&history->stacks, hash, count, shared))
		return NULL;
	return &take(shared)->stack;
}

const struct stack_ref *history_get_stack(struct history *history, const uint64_t *addrs,
					  unsigned int count, uint64_t time_ns)
{
	struct shared_stack *shared;
	uint64_t hash = 0;

	for (unsigned int i = 0; i < count; i++)
		hash = hash_pair(hash, addrs[i]);
	for (; (shared = map_get(&history->stacks, hash, count)); hash++) {
		if (is_same_stack(shared, addrs)) {
			shared->nr_holds++;
			return &shared->stack;
		}
	}
	return new_stack(history, addrs, count, hash, time_ns);
}

void history_drop_stack(struct history *history, const struct stack_ref *stack)
{
	if (stack && !--shared_stack(stack)->nr_holds)
		free(map_remove(&history->stacks, shared_stack(stack)->hash, stack->nr_sites));
}

static void drop_interval(struct history *history, const struct interval *interval)
{
	history_drop_task(interval->task);
	history_drop_task(interval->waker);
	history_drop_stack(history, interval->stack);
	history_drop_stack(history, interval->waker_stack);
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->count; i++)
		drop_interval(history, &history->ring[i]);
	map_clear(&history->stacks);
	free(history->ring);
	free(history);
}

void history_add(struct history *history, const struct interval *interval)
{
	struct interval *slot = &history->ring[history->next];

	shared_task(interval->task)->nr_holds++;
	if (interval->waker)
		shared_task(interval->waker)->nr_holds++;
	if (interval->stack)
		shared_stack(interval->stack)->nr_holds++;
	if (interval->waker_stack)
		shared_stack(interval->waker_stack)->nr_holds++;

	if (history->count < history->capacity)
		history->count++;
	else
		drop_interval(history, slot);
	*slot = *interval;
	if (++history->next == history->capacity)
		history->next = 0;
}

static const struct interval *by_age(const struct history *history, size_t age)
{
	return &history->ring[(history->next + history->capacity - 1 - age) % history->capacity];
}

/*
 * Interrupts that are older than the ring are forgotten, so a task that is said to have run back
 * then may have been interrupted. That it had the CPU, slept, or waited for a CPU stays true.
 */
static int split_running(struct interval_list *list, uint64_t whole_from_ns)
{
	for (size_t i = 0, count = list->count; i < count; i++) {
		struct interval older = list->items[i];

		if (older.kind != INTERVAL_RUNNING || older.start_ns >= whole_from_ns)
			continue;
		older.kind = INTERVAL_ON_CPU;
		older.end_ns = list->items[i].start_ns = whole_from_ns;
		if (interval_list_add(list, &older))
			return -ENOMEM;
	}
	return 0;
}

int history_select(const struct history *history, uint64_t from_ns, uint64_t to_ns,
		   struct interval_list *list)
{
	uint64_t whole_from_ns = history->count == history->capacity ?
					 by_age(history, history->count - 1)->end_ns :
					 0;
	int err = 0;

	for (size_t age = 0; !err && age < history->count; age++) {
		const struct interval *interval = by_age(history, age);

		if (interval->end_ns <= from_ns)
			break;
		if (interval->start_ns < to_ns)
			err = interval_list_add(list, interval);
	}
	if (!err && whole_from_ns > from_ns)
		err = split_running(list, whole_from_ns);
	return err;
}
