// SPDX-License-Identifier: GPL-2.0-only
/* Writes the stored form of samples. */
#include "format/samples/samples.h"

#include <errno.h>
#include <math.h>

#include "util/text/protobuf.h"

void site_encode(struct writer *out, const struct site_ref *site)
{
	put_string(out, site->symbol);
	put_string(out, site->module);
	protobuf_varint(out, site->offset);
	protobuf_varint(out, site->size);
	protobuf_varint(out, site->addr);
}

static int define_site(struct sample_encoder *encoder, const struct site_ref *site)
{
	struct writer *out = &encoder->block;
	size_t *number;

	if (map_get(&encoder->numbers, map_key(site), 0))
		return 0;
	number = arena_copy(&encoder->arena, &encoder->numbers.count, sizeof(*number));
	if (!number)
		return -ENOMEM;
	protobuf_varint(out, SAMPLE_TAG_SITE);
	site_encode(out, site);
	return map_put(&encoder->numbers, map_key(site), 0, number);
}

static void put_ids(struct writer *out, int32_t pid, int32_t tgid)
{
	protobuf_varint(out, (uint32_t)pid);
	protobuf_varint(out, (uint32_t)tgid);
}

static void switch_task(struct sample_encoder *encoder, const struct sample *sample)
{
	struct sample_base *base = &encoder->base;

	if (sample->pid == base->pid && sample->tgid == base->tgid && sample->comm == base->comm)
		return;
	protobuf_varint(&encoder->block, SAMPLE_TAG_TASK);
	put_ids(&encoder->block, sample->pid, sample->tgid);
	put_string(&encoder->block, sample->comm);
	base->pid = sample->pid;
	base->tgid = sample->tgid;
	base->comm = sample->comm;
}

/* How many of the outermost sites of @stack the stack before it has too. */
static unsigned int count_shared(const struct sample_base *base, const struct stack_ref *stack)
{
	unsigned int count = 0;

	while (count < min(base->nr_sites, stack->nr_sites) &&
	       base->sites[MAX_STACK_DEPTH - 1 - count] ==
		       stack->sites[stack->nr_sites - 1 - count])
		count++;
	return count;
}

static void put_stack(struct sample_encoder *encoder, const struct stack_ref *stack,
		      unsigned int nr_shared)
{
	struct sample_base *base = &encoder->base;

	protobuf_varint(&encoder->block, nr_shared);
	protobuf_varint(&encoder->block, stack->nr_sites - nr_shared);
	for (unsigned int i = 0; i < stack->nr_sites - nr_shared; i++) {
		const size_t *number = map_get(&encoder->numbers, map_key(stack->sites[i]), 0);

		protobuf_varint(&encoder->block, *number);
		base->sites[MAX_STACK_DEPTH - stack->nr_sites + i] = stack->sites[i];
	}
	base->nr_sites = stack->nr_sites;
}

static int put_sample(struct sample_encoder *encoder, const struct sample *sample)
{
	const struct stack_ref *stack = &sample->stack;
	unsigned int nr_shared = count_shared(&encoder->base, stack);
	struct writer *out = &encoder->block;

	for (unsigned int i = 0; i < stack->nr_sites - nr_shared; i++) {
		int err = define_site(encoder, stack->sites[i]);

		if (err)
			return err;
	}
	protobuf_varint(out, SAMPLE_TAG_SAMPLE);
	protobuf_varint(out, sample->type | (stack->interrupted ? SAMPLE_INTERRUPTED : 0) |
				     (stack->truncated ? SAMPLE_TRUNCATED : 0));
	protobuf_varint(out, sample->counter);
	protobuf_varint(out, sample->period);
	protobuf_varint(out, sample->cpu);
	protobuf_varint(out, sample->time_ns - encoder->base.time_ns);
	encoder->base.time_ns = sample->time_ns;
	if (sample->type == SAMPLE_KERNEL)
		put_stack(encoder, stack, nr_shared);
	return out->err;
}

int sample_encode(struct sample_encoder *encoder, const struct sample *sample)
{
	switch_task(encoder, sample);
	if (sample->type != SAMPLE_FORK)
		return put_sample(encoder, sample);
	protobuf_varint(&encoder->block, SAMPLE_TAG_FORK);
	put_ids(&encoder->block, sample->parent_pid, sample->parent_tgid);
	return encoder->block.err;
}

void sample_encoder_clear(struct sample_encoder *encoder)
{
	writer_clear(&encoder->block);
	map_clear(&encoder->numbers);
	arena_clear(&encoder->arena);
	memset(&encoder->base, 0, sizeof(encoder->base));
}

static void put_millionths(struct writer *out, double value)
{
	protobuf_varint(out, llround(value * 1e6));
}

void sampling_encode(struct writer *out, const struct sampling *sampling)
{
	protobuf_varint(out, sampling->nr_counters);
	for (unsigned int i = 0; i < sampling->nr_counters; i++) {
		put_string(out, sampling->counters[i].name);
		put_millionths(out, sampling->counters[i].scale);
	}
	put_millionths(out, sampling->ns_per_count);
	protobuf_varint(out, sampling->hz);
	protobuf_varint(out, sampling->maskable);
	protobuf_varint(out, sampling->per_task);
	protobuf_varint(out, sampling->nr_lost);
	protobuf_varint(out, sampling->nr_throttles);
	protobuf_varint(out, sampling->throttled_ns);
}
