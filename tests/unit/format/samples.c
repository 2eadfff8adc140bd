// SPDX-License-Identifier: GPL-2.0-only
/* Samples come back from their stored form as they went in, and damage is found. */
#include "format/samples/samples.h"

#include <errno.h>

#include "support/tap.h"
#include "util/containers/intern.h"

#define NR_SAMPLES 3000
#define NR_SITES 40
#define MAX_DEPTH 12

struct kept_sample {
	struct sample sample;
	const struct site_ref *sites[MAX_DEPTH];
};

static struct kept_sample samples[NR_SAMPLES];
static const struct sampling two_counters = { .nr_counters = 2 };

static const struct site_ref *random_site(uint64_t *seed)
{
	uint64_t number = next_random(seed) % NR_SITES;
	struct site_ref key = {
		.symbol = number % 5 ? intern(number % 2 ? "vfs_read" : "f.cold") : NULL,
		.module = number % 3 ? NULL : intern("ext4"),
		.offset = number,
		.size = number * 100,
		.addr = UINT64_MAX - number,
	};

	return must((void *)site_ref_get(&key));
}

/* Stacks often share their outer part with the one before, and times may step back. */
static void make_sample(struct kept_sample *kept, const struct kept_sample *before, uint64_t *seed)
{
	struct sample *sample = &kept->sample;
	struct stack_ref *stack = &sample->stack;

	sample->type = next_random(seed) % 3 ? SAMPLE_KERNEL : next_random(seed) % NR_SAMPLE_TYPES;
	sample->pid = (int)(next_random(seed) % 4) - 1;
	sample->tgid = next_random(seed) % 2;
	sample->comm = intern(next_random(seed) % 8 ? "a;b\n" : "");
	sample->time_ns = before->sample.time_ns;
	if (sample->type == SAMPLE_FORK) {
		sample->parent_pid = next_random(seed) % 100;
		sample->parent_tgid = next_random(seed) % 100;
		return;
	}
	sample->counter = next_random(seed) % 2;
	sample->period = next_random(seed) >> next_random(seed) % 64;
	sample->cpu = next_random(seed) % MAX_CPUS;
	sample->time_ns += next_random(seed) % 1000 - 100;
	if (sample->type != SAMPLE_KERNEL)
		return;
	*stack = (struct stack_ref){ kept->sites, next_random(seed) % (MAX_DEPTH + 1),
				     next_random(seed) % 2, next_random(seed) % 2 };
	for (unsigned int i = 1; i <= stack->nr_sites; i++) {
		const struct stack_ref *last = &before->sample.stack;
		bool shared = i <= last->nr_sites && next_random(seed) % 4;

		kept->sites[stack->nr_sites - i] = shared ? last->sites[last->nr_sites - i] :
							    random_site(seed);
	}
}

static bool are_equal(const struct sample *a, const struct sample *b)
{
	if (a->stack.nr_sites != b->stack.nr_sites)
		return false;
	for (unsigned int i = 0; i < a->stack.nr_sites; i++) {
		if (a->stack.sites[i] != b->stack.sites[i])
			return false;
	}
	return a->type == b->type && a->counter == b->counter && a->period == b->period &&
	       a->time_ns == b->time_ns && a->cpu == b->cpu && a->pid == b->pid &&
	       a->tgid == b->tgid && a->parent_pid == b->parent_pid &&
	       a->parent_tgid == b->parent_tgid && a->comm == b->comm &&
	       a->stack.interrupted == b->stack.interrupted &&
	       a->stack.truncated == b->stack.truncated;
}

static void test_round_trip(void)
{
	static struct sample_encoder encoder;
	static struct sample_decoder decoder;
	size_t nr_equal = 0, next = 1;
	uint64_t seed = 1;

	for (size_t i = 1; i < NR_SAMPLES; i++) {
		struct sample got;

		make_sample(&samples[i], &samples[i - 1], &seed);
		if (sample_encode(&encoder, &samples[i].sample))
			break;
		if (next_random(&seed) % 20 && i < NR_SAMPLES - 1)
			continue;
		decoder.block = (struct scanner){ encoder.block.data, encoder.block.len };
		while (sample_decode(&decoder, &two_counters, &got) > 0 && next <= i)
			nr_equal += are_equal(&got, &samples[next++].sample);
		encoder.block.len = 0;
	}
	is_int(nr_equal, NR_SAMPLES - 1, "samples come back, whichever blocks they fall into");
	sample_encoder_clear(&encoder);
	sample_decoder_clear(&decoder);
}

/* The first result that is no sample. */
static int decode_all(const char *bytes, size_t len)
{
	static struct sample_decoder decoder;
	struct sample sample;
	int found;

	decoder.block = (struct scanner){ bytes, len };
	while ((found = sample_decode(&decoder, &two_counters, &sample)) > 0)
		;
	sample_decoder_clear(&decoder);
	return found;
}

#define DECODE(bytes) decode_all(bytes, sizeof(bytes) - 1)
#define SITE "\0f\0\0\1\2\3"
#define TASK "\1\7\7sh\0"
/* Of the kernel: the counter, then a period of 9, CPU 0 and a time of 5. */
#define SAMPLE(counter) "\3\0" counter "\11\0\5"

static void test_damage(void)
{
	is_int(DECODE(SITE TASK SAMPLE("\1") "\0\1\0"), 0, "a block that is made by hand is read");
	is_int(DECODE(SITE TASK SAMPLE("\1") "\0\1"), -EBADMSG, "one that is cut is refused");
	is_int(DECODE(SITE SAMPLE("\1") "\0\1\0"), -EBADMSG, "as is a sample of no task");
	is_int(DECODE(SITE TASK SAMPLE("\2") "\0\1\0"), -EBADMSG, "or of no counter");
	is_int(DECODE(SITE TASK SAMPLE("\1") "\0\1\1"), -EBADMSG, "or with an undefined site");
	is_int(DECODE(SITE TASK SAMPLE("\1") "\1\0"), -EBADMSG, "or that shares what never was");
	is_int(DECODE(SITE TASK SAMPLE("\1") "\0\201\10"), -EBADMSG, "or that is too deep");
	is_int(DECODE(TASK "\4"), -EBADMSG, "and a record of an unknown kind");
}

static void test_sampling(void)
{
	const struct sampling sampling = {
		{ { intern("cycles"), 1 }, { intern("LLC-loads"), 1.25 } },
		2,
		0.3125,
		4000,
		true,
		false,
		11,
		12,
		13,
	};
	struct writer out __cleanup(writer_clear) = {};
	struct writer again __cleanup(writer_clear) = {};
	struct sampling got = {};

	sampling_encode(&out, &sampling);
	is_int(sampling_decode(&(struct scanner){ out.data, out.len }, &got), 0,
	       "the description of a run is read");
	sampling_encode(&again, &got);
	ok(again.len == out.len && !memcmp(again.data, out.data, out.len), "as it was written");
	is_int(sample_ns(&got, &(struct sample){ .period = 1600 }), 500, "cycles become time");
	is_int(sample_ns(&got, &(struct sample){ .counter = 1, .period = 8 }), 0,
	       "other counters do not");
	is_int(sample_count(&got, &(struct sample){ .counter = 1, .period = 8 }), 10,
	       "a counter that shared the PMU is scaled");
	is_int(sampling_decode(&(struct scanner){ out.data, out.len - 1 }, &got), -EBADMSG,
	       "a description that is cut is refused");
}

int main(void)
{
	test_round_trip();
	test_damage();
	test_sampling();
	return done_testing();
}
