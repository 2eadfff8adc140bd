// SPDX-License-Identifier: GPL-2.0-only
#include "output/latency/histogram.h"

#include <inttypes.h>

#define BAR_WIDTH 46

static const char *unit_name(const struct histogram *histogram, unsigned int steps_up)
{
	static const char *const names[] = { "ns", "us", "ms", "s " };

	return names[min((histogram->config.nanoseconds ? 0 : 1) + steps_up,
			 ARRAY_SIZE(names) - 1)];
}

/* As in perf, 1024 of a unit pass for 1 of the next. */
static void write_power_label(struct writer *out, const struct histogram *histogram, size_t bucket)
{
	uint64_t start = histogram_bucket_start(histogram, bucket);
	unsigned int steps_up = 0;

	for (; start >= 1024; start /= 1024)
		steps_up++;
	writer_printf(out, "  %4" PRIu64 " - ", start);
	if (bucket == histogram->nr_buckets - 1)
		writer_str(out, "... ");
	else
		writer_padded(out, start ? 2 * start : 1, 4, ' ');
	writer_printf(out, " %s", unit_name(histogram, steps_up));
}

static void write_linear_label(struct writer *out, const struct histogram *histogram, size_t bucket)
{
	const struct histogram_config *config = &histogram->config;
	uint64_t start = histogram_bucket_start(histogram, bucket);
	bool last = bucket == histogram->nr_buckets - 1;
	uint64_t end = last ? 0 : histogram_bucket_start(histogram, bucket + 1);
	/* perf's two decimals would give narrow buckets the same label. */
	int decimals = config->range % 10 || config->min % 10 || config->max % 10 ? 3 : 2;

	if (start < 1000 && last)
		writer_printf(out, "  %4" PRIu64 " -  ...", start);
	else if (start < 1000)
		writer_printf(out, "  %4" PRIu64 " - %4" PRIu64, start, end);
	else if (last)
		writer_printf(out, "  %.*f - ... ", decimals, start / 1000.0);
	else
		writer_printf(out, "  %.*f - %.*f", decimals, start / 1000.0, decimals,
			      end / 1000.0);
	writer_printf(out, " %s", unit_name(histogram, start >= 1000));
}

static void write_bucket(struct writer *out, const struct histogram *histogram, size_t bucket)
{
	uint64_t count = histogram->counts[bucket];
	size_t bar = count * BAR_WIDTH / histogram->moments.count;

	if (histogram->config.range)
		write_linear_label(out, histogram, bucket);
	else
		write_power_label(out, histogram, bucket);
	writer_printf(out, " | %10" PRIu64 " | ", count);
	writer_repeat(out, '#', bar);
	writer_repeat(out, ' ', BAR_WIDTH - bar);
	writer_str(out, " |\n");
}

static void write_statistic(struct writer *out, const char *label, uint64_t value)
{
	writer_printf(out, "%12s: %20" PRIu64 "\n", label, value);
}

void histogram_write(struct writer *out, const struct histogram *histogram, bool hide_empty)
{
	const struct moments *moments = &histogram->moments;
	uint64_t unit = histogram->unit_ns;

	if (!moments->count) {
		writer_str(out, "No data found\n");
		return;
	}
	writer_printf(out, "#   %-12s | %10s | %-*s |\n", "DURATION", "COUNT", BAR_WIDTH, "GRAPH");
	for (size_t i = 0; i < histogram->nr_buckets; i++)
		if (histogram->counts[i] || !hide_empty)
			write_bucket(out, histogram, i);

	/* Cut to whole units like the buckets, so that the extremes lie in the rows that show them. */
	writer_printf(out, "\n# statistics  (in %sec)\n", unit_name(histogram, 0));
	write_statistic(out, "total time", moments_sum(moments) / unit);
	write_statistic(out, "avg time", moments_mean(moments) / unit);
	write_statistic(out, "max time", moments->max_ns / unit);
	write_statistic(out, "min time", moments->min_ns / unit);
	write_statistic(out, "count", moments->count);
}
