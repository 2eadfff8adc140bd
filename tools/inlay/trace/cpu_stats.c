// SPDX-License-Identifier: GPL-2.0-only
#include "trace/cpu_stats.h"

static const char *find_value(const char *stats, const char *key)
{
	size_t len = strlen(key);

	for (const char *at = stats; (at = strstr(at, key)); at += len) {
		if ((at == stats || at[-1] == '\n') && at[len] == ':')
			return at + len + 1;
	}
	return NULL;
}

uint64_t cpu_stats_get(const char *stats, const char *key)
{
	const char *value = find_value(stats, key);

	return value ? strtoull(value, NULL, 10) : 0;
}

uint64_t cpu_stats_overflow(const char *stats)
{
	return cpu_stats_get(stats, "overrun") + cpu_stats_get(stats, "commit overrun") +
	       cpu_stats_get(stats, "dropped events");
}

void cpu_stats_discount(struct writer *out, const char *stats, uint64_t nr_skipped)
{
	const char *value = find_value(stats, "read events");
	uint64_t nr_read;
	char *rest;

	if (!value) {
		writer_str(out, stats);
		return;
	}
	nr_read = strtoull(value, &rest, 10);
	writer_bytes(out, stats, value - stats);
	writer_char(out, ' ');
	writer_uint(out, nr_read - min(nr_read, nr_skipped));
	writer_str(out, rest);
}
