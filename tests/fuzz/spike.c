// SPDX-License-Identifier: GPL-2.0-only
/* A stored spike. What can be read must be explained in parts that add up, and printed. */
#include "format/spikes/spikes.h"
#include "fuzz/fuzz.h"
#include "output/catch/catch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct stack_resolver *resolver __cleanup(stack_resolver_release) = NULL;
	struct spike_causes causes __cleanup(spike_causes_clear) = {};
	struct writer out __cleanup(writer_clear) = {};
	struct arena arena __cleanup(arena_clear) = {};
	struct explained_spike result;
	uint64_t sum_ns = 0;
	struct spike spike;
	struct json json;

	intern_reset();
	if (spike_decode(data, size, &arena, &spike))
		return 0;
	require(!stack_resolver_new(NULL, &resolver));
	require(!spike_explain(&spike, resolver, &arena, &result));
	for (size_t i = 0; i < result.nr_parts; i++)
		sum_ns += result.parts[i].ns;
	require(sum_ns == result.duration_ns && !spike_causes_add(&causes, &result));

	catch_write_spike(&out, &result);
	catch_write_summary(&out, &(struct catch_summary){ .causes = &causes });
	catch_json_begin(&json, &out);
	catch_json_spike(&json, &result);
	require(writer_string(&out) && !strchr(out.data, '\033'));
	return 0;
}
