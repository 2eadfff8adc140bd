// SPDX-License-Identifier: GPL-2.0-only
/* Reads the stored form of a spike, and trusts none of it. */
#include "format/spikes/spikes.h"

#include <errno.h>

#include "format/samples/samples.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"

/* Its kind, start, length, CPU and task. */
#define MIN_INTERVAL_SIZE 5

_Static_assert(INTERVAL_KIND_MASK < NR_INTERVAL_KINDS, "each stored kind is a valid one");

struct table {
	const void **items;
	size_t count, capacity;
};

/* After a failure, the functions below give NULL and zeros, which must not be used. */
struct spike_decoder {
	struct scanner in;
	struct arena *arena;
	struct table tasks, sites, stacks;
	bool out_of_memory;
};

static void decoder_clear(struct spike_decoder *decoder)
{
	free(decoder->tasks.items);
	free(decoder->sites.items);
	free(decoder->stacks.items);
}

static bool has_failed(const struct spike_decoder *decoder)
{
	return decoder->in.overrun || decoder->out_of_memory;
}

/* The next number of @table is followed by its definition, which @define reads. */
static const void *scan_reference(struct spike_decoder *decoder, struct table *table,
				  const void *(*define)(struct spike_decoder *))
{
	size_t number = scan_varint(&decoder->in, table->count);
	const void *object;

	if (has_failed(decoder))
		return NULL;
	if (number < table->count)
		return table->items[number];
	object = define(decoder);
	if (!object || array_reserve(&table->items, &table->capacity, number + 1)) {
		decoder->out_of_memory = true;
		return NULL;
	}
	table->items[table->count++] = object;
	return object;
}

static const void *define_task(struct spike_decoder *decoder)
{
	struct spike_task task = {};

	task.pid = scan_varint(&decoder->in, INT32_MAX);
	task.is_inlay = scan_varint(&decoder->in, 1);
	snprintf(task.comm, sizeof(task.comm), "%s", scan_string(&decoder->in));
	return arena_copy(decoder->arena, &task, sizeof(task));
}

static const struct spike_task *scan_task(struct spike_decoder *decoder)
{
	return scan_reference(decoder, &decoder->tasks, define_task);
}

static const void *define_site(struct spike_decoder *decoder)
{
	return site_decode(&decoder->in);
}

static const struct site_ref *scan_site(struct spike_decoder *decoder)
{
	return scan_reference(decoder, &decoder->sites, define_site);
}

static const void *define_stack(struct spike_decoder *decoder)
{
	unsigned int flags = scan_varint(&decoder->in, STACK_INTERRUPTED | STACK_TRUNCATED);
	unsigned int count = scan_varint(&decoder->in,
					 min(decoder->in.left, (size_t)MAX_STACK_DEPTH));
	const struct site_ref **sites = arena_alloc(decoder->arena, (count + 1) * sizeof(void *));
	struct stack_ref stack = { sites, count, flags & STACK_INTERRUPTED,
				   flags & STACK_TRUNCATED };

	if (!sites)
		return NULL;
	for (unsigned int i = 0; i < count; i++)
		sites[i] = scan_site(decoder);
	return arena_copy(decoder->arena, &stack, sizeof(stack));
}

static const struct stack_ref *scan_stack(struct spike_decoder *decoder)
{
	return scan_reference(decoder, &decoder->stacks, define_stack);
}

static void scan_interrupt(struct spike_decoder *decoder, struct interrupt *interrupt)
{
	const char *name;

	interrupt->kind = scan_varint(&decoder->in, NR_INTERRUPT_KINDS - 1);
	name = scan_string(&decoder->in);
	if (*name) {
		interrupt->name = intern(name);
		decoder->out_of_memory |= !interrupt->name;
	}
	if (scan_varint(&decoder->in, 1))
		interrupt->callback = scan_site(decoder);
}

static void scan_interval(struct spike_decoder *decoder, const struct spike *spike,
			  struct interval *interval)
{
	struct scanner *in = &decoder->in;
	unsigned int flags = scan_varint(in, INTERVAL_HAS_LOCK * 2 - 1);

	interval->kind = flags & INTERVAL_KIND_MASK;
	interval->start_ns = spike->start_ns + scan_varint(in, spike->end_ns - spike->start_ns);
	interval->end_ns = interval->start_ns + scan_varint(in, spike->end_ns - interval->start_ns);
	interval->cpu = scan_varint(in, MAX_CPUS - 1);
	interval->task = scan_task(decoder);
	if (flags & INTERVAL_HAS_STACK)
		interval->stack = scan_stack(decoder);
	if (flags & INTERVAL_HAS_WAKER)
		interval->waker = scan_task(decoder);
	if (flags & INTERVAL_HAS_WAKER_STACK)
		interval->waker_stack = scan_stack(decoder);
	if (flags & INTERVAL_HAS_INTERRUPT)
		scan_interrupt(decoder, &interval->interrupt);
	if (flags & INTERVAL_HAS_LOCK)
		interval->lock = scan_varint(in, UINT64_MAX);
}

int spike_decode(const void *data, size_t size, struct arena *arena, struct spike *ret)
{
	struct spike_decoder decoder __cleanup(decoder_clear) = { { data, size }, arena };
	struct scanner *in = &decoder.in;
	struct spike spike = {};

	spike.function = scan_site(&decoder);
	spike.task = scan_task(&decoder);
	spike.outcome = scan_varint(in, NR_CALL_OUTCOMES - 1);
	spike.cpu = scan_varint(in, MAX_CPUS - 1);
	spike.start_ns = scan_varint(in, INT64_MAX);
	spike.end_ns = spike.start_ns + scan_varint(in, MAX_DURATION_NS);
	spike.sample_period_ns = scan_varint(in, MAX_DURATION_NS);
	spike.sampled_from_ns = scan_varint(in, UINT64_MAX);
	spike.nr_intervals = scan_varint(in, in->left / MIN_INTERVAL_SIZE);
	spike.intervals = arena_alloc(arena, (spike.nr_intervals + 1) * sizeof(*spike.intervals));
	if (!spike.intervals)
		return -ENOMEM;
	for (size_t i = 0; i < spike.nr_intervals && !has_failed(&decoder); i++)
		scan_interval(&decoder, &spike, &spike.intervals[i]);

	if (in->overrun)
		return -EBADMSG;
	if (decoder.out_of_memory)
		return -ENOMEM;
	*ret = spike;
	return 0;
}
