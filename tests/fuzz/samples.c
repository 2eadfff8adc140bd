// SPDX-License-Identifier: GPL-2.0-only
/* A block of stored samples. What can be read must survive being stored again, and become frames. */
#include "format/samples/samples.h"

#include "fuzz/fuzz.h"
#include "stacks/filter.h"
#include "stacks/resolver.h"

static const struct sampling sampling = { .nr_counters = MAX_COUNTERS };

static void check_round_trip(struct sample_encoder *encoder, struct sample_decoder *decoder,
			     const struct sample *sample)
{
	struct sample copy;

	encoder->block.len = 0;
	require(!sample_encode(encoder, sample));
	decoder->block = (struct scanner){ encoder->block.data, encoder->block.len };
	require(sample_decode(decoder, &sampling, &copy) == 1 && !decoder->block.left);
	require(copy.type == sample->type && copy.period == sample->period &&
		copy.time_ns == sample->time_ns && copy.comm == sample->comm &&
		copy.stack.nr_sites == sample->stack.nr_sites);
	for (unsigned int i = 0; i < copy.stack.nr_sites; i++)
		require(copy.stack.sites[i] == sample->stack.sites[i]);
}

static void check_frames(struct stack_resolver *resolver, struct sample_filter *filter,
			 const struct sample *sample)
{
	struct source_stack stack;

	if (sample_filter_selects(filter, sample) <= 0)
		return;
	require(!stack_resolve_sample(resolver, sample, &stack));
	require(stack.nr_frames && stack.nr_frames >= sample->stack.nr_sites);
	require(!sample_filter_trim(filter, &stack));
	for (size_t i = 0; i < stack.nr_frames; i++)
		require(stack.frames[i].function->name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct selection everything;
	static struct sample_decoder decoder, second_decoder;
	static struct sample_encoder encoder;
	const struct sample_filter_config config = { &everything, .separate_irqs = true };
	struct stack_resolver *resolver __cleanup(stack_resolver_release) = NULL;
	struct sample_filter *filter __cleanup(sample_filter_release) = NULL;
	struct sampling described;
	struct sample sample;

	intern_reset();
	sampling_decode(&(struct scanner){ (const char *)data, size }, &described);

	require(!stack_resolver_new(NULL, &resolver) && !sample_filter_new(&config, &filter));
	decoder.block = (struct scanner){ (const char *)data, size };
	while (sample_decode(&decoder, &sampling, &sample) > 0) {
		check_round_trip(&encoder, &second_decoder, &sample);
		check_frames(resolver, filter, &sample);
	}
	sample_decoder_clear(&decoder);
	sample_decoder_clear(&second_decoder);
	sample_encoder_clear(&encoder);
	return 0;
}
