// SPDX-License-Identifier: GPL-2.0-only
/* Reads the stored form of samples, and trusts none of it. */
#include "format/samples/samples.h"

#include <errno.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"

static uint64_t scan_number(struct scanner *in)
{
	return scan_varint(in, UINT64_MAX);
}

static int32_t scan_id(struct scanner *in)
{
	return (int32_t)scan_varint(in, UINT32_MAX);
}

/* The empty string stands for none. Returns false if out of memory. */
static bool scan_optional(struct scanner *in, const char **ret)
{
	const char *string = scan_string(in);

	*ret = *string ? intern(string) : NULL;
	return *ret || !*string;
}

const struct site_ref *site_decode(struct scanner *in)
{
	struct site_ref key = {};

	if (!scan_optional(in, &key.symbol) || !scan_optional(in, &key.module))
		return NULL;
	key.offset = scan_number(in);
	key.size = scan_number(in);
	key.addr = scan_number(in);
	return site_ref_get(&key);
}

static int scan_site(struct sample_decoder *decoder)
{
	const struct site_ref *site = site_decode(&decoder->block);

	if (!site || array_reserve(&decoder->sites, &decoder->capacity, decoder->nr_sites + 1))
		return -ENOMEM;
	decoder->sites[decoder->nr_sites++] = site;
	return 0;
}

static int scan_task(struct sample_decoder *decoder)
{
	struct sample_base *base = &decoder->base;

	base->pid = scan_id(&decoder->block);
	base->tgid = scan_id(&decoder->block);
	base->comm = intern(scan_string(&decoder->block));
	return base->comm ? 0 : -ENOMEM;
}

static int scan_stack(struct sample_decoder *decoder, struct stack_ref *ret)
{
	struct sample_base *base = &decoder->base;
	struct scanner *in = &decoder->block;
	unsigned int nr_shared = scan_varint(in, base->nr_sites);
	unsigned int nr_new = scan_varint(in, MAX_STACK_DEPTH - nr_shared);
	const struct site_ref **sites = base->sites + MAX_STACK_DEPTH - nr_shared - nr_new;

	for (unsigned int i = 0; i < nr_new; i++) {
		uint64_t number = scan_number(in);

		if (number >= decoder->nr_sites)
			return -EBADMSG;
		sites[i] = decoder->sites[number];
	}
	base->nr_sites = nr_shared + nr_new;
	ret->sites = sites;
	ret->nr_sites = base->nr_sites;
	return 0;
}

static int scan_sample(struct sample_decoder *decoder, const struct sampling *sampling,
		       struct sample *ret)
{
	struct scanner *in = &decoder->block;
	uint64_t flags = scan_number(in);

	ret->type = flags & SAMPLE_TYPE_MASK;
	ret->stack.interrupted = flags & SAMPLE_INTERRUPTED;
	ret->stack.truncated = flags & SAMPLE_TRUNCATED;
	ret->counter = scan_varint(in, MAX_COUNTERS);
	ret->period = scan_number(in);
	ret->cpu = scan_varint(in, MAX_CPUS - 1);
	decoder->base.time_ns += scan_number(in);
	ret->time_ns = decoder->base.time_ns;
	if (ret->type == SAMPLE_FORK || ret->counter >= sampling->nr_counters)
		return -EBADMSG;
	return ret->type == SAMPLE_KERNEL ? scan_stack(decoder, &ret->stack) : 0;
}

/* Returns 1 if the record is one that goes to *@ret. */
static int scan_record(struct sample_decoder *decoder, const struct sampling *sampling,
		       struct sample *ret)
{
	const struct sample_base *base = &decoder->base;
	uint64_t tag = scan_number(&decoder->block);
	int err;

	if (tag == SAMPLE_TAG_SITE)
		return scan_site(decoder);
	if (tag == SAMPLE_TAG_TASK)
		return scan_task(decoder);
	if (!base->comm || tag > SAMPLE_TAG_SAMPLE)
		return -EBADMSG;

	*ret = (struct sample){ .pid = base->pid, .tgid = base->tgid, .comm = base->comm };
	if (tag == SAMPLE_TAG_FORK) {
		ret->type = SAMPLE_FORK;
		ret->time_ns = base->time_ns;
		ret->parent_pid = scan_id(&decoder->block);
		ret->parent_tgid = scan_id(&decoder->block);
		return 1;
	}
	err = scan_sample(decoder, sampling, ret);
	return err ? err : 1;
}

int sample_decode(struct sample_decoder *decoder, const struct sampling *sampling,
		  struct sample *ret)
{
	int found = 0;

	while (!found && decoder->block.left && !decoder->block.overrun)
		found = scan_record(decoder, sampling, ret);
	return decoder->block.overrun ? -EBADMSG : found;
}

void sample_decoder_clear(struct sample_decoder *decoder)
{
	free(decoder->sites);
	memset(decoder, 0, sizeof(*decoder));
}

static double scan_millionths(struct scanner *in)
{
	return scan_number(in) / 1e6;
}

int sampling_decode(struct scanner *in, struct sampling *ret)
{
	struct sampling sampling = { .nr_counters = scan_varint(in, MAX_COUNTERS) };

	for (unsigned int i = 0; i < sampling.nr_counters; i++) {
		sampling.counters[i].name = intern(scan_string(in));
		sampling.counters[i].scale = scan_millionths(in);
		if (!sampling.counters[i].name)
			return -ENOMEM;
	}
	sampling.ns_per_count = scan_millionths(in);
	sampling.hz = scan_number(in);
	sampling.maskable = scan_varint(in, 1);
	sampling.per_task = scan_varint(in, 1);
	sampling.nr_lost = scan_number(in);
	sampling.nr_throttles = scan_number(in);
	sampling.throttled_ns = scan_number(in);
	if (in->overrun || !sampling.nr_counters)
		return -EBADMSG;
	*ret = sampling;
	return 0;
}
