// SPDX-License-Identifier: GPL-2.0-only
#include "trace/sample.h"

#include <string.h>

#include "trace/limits.h"
#include "util/compiler.h"

int sampling_find_counter(const struct sampling *sampling, const char *name)
{
	for (unsigned int i = 0; i < sampling->nr_counters; i++) {
		if (strcmp(sampling->counters[i].name, name) == 0)
			return i;
	}
	return -1;
}

/* Only a damaged file reaches the limit. */
static uint64_t multiply(uint64_t count, double factor)
{
	return min(count * factor + 0.5, (double)MAX_DURATION_NS);
}

bool sampling_is_off_cpu(const struct sampling *sampling)
{
	return sampling_find_counter(sampling, OFF_CPU_COUNTER) == 0;
}

uint64_t sample_count(const struct sampling *sampling, const struct sample *sample)
{
	return multiply(sample->period, sampling->counters[sample->counter].scale);
}

uint64_t sample_ns(const struct sampling *sampling, const struct sample *sample)
{
	if (sample->counter)
		return 0;
	return multiply(sample_count(sampling, sample), sampling->ns_per_count);
}
