// SPDX-License-Identifier: GPL-2.0-only
/* The text of perf script, bpftrace and bcc. Its samples are sound, and the same when read again. */
#include "fuzz/fuzz.h"
#include "input/source.h"
#include "stacks/resolver.h"
#include "trace/limits.h"
#include "util/containers/map.h"

static uint64_t read_all(struct source *source)
{
	struct stack_resolver *resolver __cleanup(stack_resolver_release) = NULL;
	struct source_stack stack;
	struct sample sample;
	uint64_t digest = 0;

	require(!stack_resolver_new(NULL, &resolver));
	while (source_read_sample(source, &sample) > 0) {
		require(sample.counter < source->info.sampling.nr_counters);
		require(sample.comm && sample.cpu < MAX_CPUS && sample.type < SAMPLE_FORK);
		require(sample.stack.nr_sites <= MAX_STACK_DEPTH);
		require(!stack_resolve_sample(resolver, &sample, &stack) && stack.nr_frames);
		digest = hash_pair(digest, sample.period + stack.nr_frames);
	}
	return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct source *source __cleanup(source_release) = NULL;
	uint64_t digest;

	if (source_open(fuzz_begin(data, size), &(struct source_config){}, &source) ||
	    source->info.format != FORMAT_STACK_TEXT)
		return 0;
	digest = read_all(source);
	require(!source_rewind(source) && read_all(source) == digest);
	return 0;
}
