// SPDX-License-Identifier: GPL-2.0-only
/* Writes the stored form of a spike. */
#include "format/spikes/spikes.h"

#include <errno.h>

#include "format/samples/samples.h"
#include "util/text/protobuf.h"

/* Tasks, sites and stacks are each numbered in the order in which they first appear. */
struct encoder {
	struct writer *out;
	struct map tasks, sites, stacks;
	struct arena arena;
	bool out_of_memory;
};

static void encoder_clear(struct encoder *encoder)
{
	map_clear(&encoder->tasks);
	map_clear(&encoder->sites);
	map_clear(&encoder->stacks);
	arena_clear(&encoder->arena);
}

/* Writes the number of @object. Returns whether it is new, so that its definition must follow. */
static bool put_reference(struct encoder *encoder, struct map *numbers, const void *object)
{
	size_t count = numbers->count;
	size_t *number = map_get_or_new(numbers, map_key(object), 0, &encoder->arena,
					sizeof(*number));

	if (!number) {
		encoder->out_of_memory = true;
		return false;
	}
	if (numbers->count > count)
		*number = count;
	protobuf_varint(encoder->out, *number);
	return numbers->count > count;
}

static void put_task(struct encoder *encoder, const struct spike_task *task)
{
	if (!put_reference(encoder, &encoder->tasks, task))
		return;
	protobuf_varint(encoder->out, task->pid);
	protobuf_varint(encoder->out, task->is_inlay);
	put_string(encoder->out, task->comm);
}

static void put_site(struct encoder *encoder, const struct site_ref *site)
{
	if (put_reference(encoder, &encoder->sites, site))
		site_encode(encoder->out, site);
}

static void put_stack(struct encoder *encoder, const struct stack_ref *stack)
{
	if (!put_reference(encoder, &encoder->stacks, stack))
		return;
	protobuf_varint(encoder->out, (stack->interrupted ? STACK_INTERRUPTED : 0) |
					      (stack->truncated ? STACK_TRUNCATED : 0));
	protobuf_varint(encoder->out, stack->nr_sites);
	for (unsigned int i = 0; i < stack->nr_sites; i++)
		put_site(encoder, stack->sites[i]);
}

static void put_interrupt(struct encoder *encoder, const struct interrupt *interrupt)
{
	protobuf_varint(encoder->out, interrupt->kind);
	put_string(encoder->out, interrupt->name);
	protobuf_varint(encoder->out, interrupt->callback != NULL);
	if (interrupt->callback)
		put_site(encoder, interrupt->callback);
}

static void put_interval(struct encoder *encoder, const struct spike *spike,
			 const struct interval *interval)
{
	uint64_t start_ns = min(max(interval->start_ns, spike->start_ns), spike->end_ns);
	uint64_t end_ns = min(max(interval->end_ns, start_ns), spike->end_ns);
	struct writer *out = encoder->out;

	protobuf_varint(out, interval->kind | (interval->stack ? INTERVAL_HAS_STACK : 0) |
				     (interval->waker ? INTERVAL_HAS_WAKER : 0) |
				     (interval->waker_stack ? INTERVAL_HAS_WAKER_STACK : 0) |
				     (interval->interrupt.kind ? INTERVAL_HAS_INTERRUPT : 0) |
				     (interval->lock ? INTERVAL_HAS_LOCK : 0));
	protobuf_varint(out, start_ns - spike->start_ns);
	protobuf_varint(out, end_ns - start_ns);
	protobuf_varint(out, interval->cpu);
	put_task(encoder, interval->task);
	if (interval->stack)
		put_stack(encoder, interval->stack);
	if (interval->waker)
		put_task(encoder, interval->waker);
	if (interval->waker_stack)
		put_stack(encoder, interval->waker_stack);
	if (interval->interrupt.kind)
		put_interrupt(encoder, &interval->interrupt);
	if (interval->lock)
		protobuf_varint(out, interval->lock);
}

int spike_encode(struct writer *out, const struct spike *spike)
{
	struct encoder encoder __cleanup(encoder_clear) = { out };

	put_site(&encoder, spike->function);
	put_task(&encoder, spike->task);
	protobuf_varint(out, spike->outcome);
	protobuf_varint(out, spike->cpu);
	protobuf_varint(out, spike->start_ns);
	protobuf_varint(out, spike->end_ns - spike->start_ns);
	protobuf_varint(out, spike->sample_period_ns);
	protobuf_varint(out, spike->sampled_from_ns);
	protobuf_varint(out, spike->nr_intervals);
	for (size_t i = 0; i < spike->nr_intervals; i++)
		put_interval(&encoder, spike, &spike->intervals[i]);
	return encoder.out_of_memory ? -ENOMEM : out->err;
}
