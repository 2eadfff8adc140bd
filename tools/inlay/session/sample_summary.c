// SPDX-License-Identifier: GPL-2.0-only
#include "session/sample_summary.h"

#include <inttypes.h>

#include "util/log.h"
#include "util/text/units.h"

/* With fewer, even a function that has a tenth of the time is known only to within a third. */
#define FEW_SAMPLES 100
/* Below this share, a distortion is not worth a note. */
#define NOTABLE_SHARE 0.01

static double share_of(uint64_t count, const struct sample_stats *stats)
{
	return stats->nr_samples ? (double)count / stats->nr_samples : 0;
}

/* The other notes name options that would not help. */
static void note_foreign(const struct sampling *sampling, const struct sample_stats *stats)
{
	struct writer others __cleanup(writer_clear) = {};

	if (sampling->nr_lost || sampling->nr_throttles)
		log_warning("the figures are too low: %" PRIu64
			    " sample%s lost, and sampling throttled %" PRIu64 " time%s",
			    sampling->nr_lost, plural(sampling->nr_lost), sampling->nr_throttles,
			    plural(sampling->nr_throttles));
	if (sampling_is_off_cpu(sampling))
		log_note("these are times off the CPU, and each stack counts as one sample");
	if (stats->nr_truncated)
		log_note("%" PRIu64 " stack%s cut, and shown under [truncated]",
			 stats->nr_truncated, plural(stats->nr_truncated));
	for (unsigned int i = 1; i < sampling->nr_counters; i++)
		writer_printf(&others, i > 1 ? ", %s" : "%s", sampling->counters[i].name);
	if (others.len)
		log_note("beside %s there are samples of %s; --weight chooses among them",
			 sampling->counters[0].name, writer_string(&others) ?: "");
}

static void note_losses(const struct sampling *sampling)
{
	if (sampling->nr_lost)
		log_warning("%" PRIu64
			    " sample%s lost, so times are too low: the buffers overflowed\n"
			    "give -m a larger size, or --sample a lower rate",
			    sampling->nr_lost, plural(sampling->nr_lost));
	if (sampling->nr_throttles)
		log_warning(
			"the kernel throttled sampling %" PRIu64
			" time%s, for about %s in all, so times are too low\n"
			"give --sample a lower rate, or raise kernel.perf_event_max_sample_rate",
			sampling->nr_throttles, plural(sampling->nr_throttles),
			format_ns(sampling->throttled_ns).text);
}

static void note_counters(const struct sampling *sampling)
{
	for (unsigned int i = 0; i < sampling->nr_counters; i++) {
		const struct sampled_counter *counter = &sampling->counters[i];

		if (counter->scale > 1.05)
			log_note(
				"%s had the PMU for %.0f%% of the time, and is scaled up to all of it",
				counter->name, 100 / counter->scale);
	}
	if (sampling->per_task)
		log_note("each task had counters of its own, which miss its start and its end\n"
			 "for tasks that live under a millisecond, sample as root");
}

static void note_stacks(const struct sampling *sampling, const struct sample_stats *stats)
{
	if (stats->nr_truncated)
		log_message(share_of(stats->nr_truncated, stats) < NOTABLE_SHARE ? LOG_NOTE :
										   LOG_WARNING,
			    "%" PRIu64 " stack%s cut, and shown under [truncated]\n"
			    "to see the outer frames, raise kernel.perf_event_max_stack",
			    stats->nr_truncated, plural(stats->nr_truncated));
	if (sampling->maskable && share_of(stats->nr_after_irq_enable, stats) >= NOTABLE_SHARE)
		log_note(
			"%" PRIu64 " sample%s (%.0f%%) fell where interrupts come back on\n"
			"%s cannot sample while they are off: that time belongs to the code just before",
			stats->nr_after_irq_enable, plural(stats->nr_after_irq_enable),
			100 * share_of(stats->nr_after_irq_enable, stats),
			sampling->counters[0].name);
	if (stats->nr_samples < FEW_SAMPLES && (stats->nr_taken || !stats->nr_read))
		log_note("so few samples give only rough times\n"
			 "sample a longer run, or give --sample a higher rate");
}

void summarize_samples(const struct sampling *sampling, const struct sample_stats *stats)
{
	if (sampling->is_foreign) {
		note_foreign(sampling, stats);
	} else {
		note_losses(sampling);
		note_counters(sampling);
		note_stacks(sampling, stats);
	}
	if (stats->nr_read && !stats->nr_taken)
		log_warning("the filters take none of the %" PRIu64 " sample%s", stats->nr_read,
			    plural(stats->nr_read));
	/* -q drops this line unless something was lost, but it never reads as a warning. */
	log_message(sampling->nr_lost ? LOG_ERROR : LOG_NOTE,
		    "%" PRIu64 " sample%s of %s, %" PRIu64 " in inlined functions, %" PRIu64
		    " in user space, %" PRIu64 " unresolved, %" PRIu64 " lost",
		    stats->nr_samples, plural(stats->nr_samples), sampling->counters[0].name,
		    stats->nr_inlined, stats->nr_user, stats->nr_unresolved, sampling->nr_lost);
}
