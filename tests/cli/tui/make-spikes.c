// SPDX-License-Identifier: GPL-2.0-only
/* Writes a file of inlay catch with two slow calls to standard output. The second is stuck first. */
#include "format/spikes/spikes.h"
#include "support/synth.h"
#include "support/spike_stacks.h"
#include "trace/facts.h"
#include "util/clock.h"
#include "util/containers/intern.h"

#define MS(n) ((uint64_t)(n)*NSEC_PER_MSEC)
#define LOCK 0x1000

static const struct spike_task db = { 1, .comm = "db" }, backup = { 2, .comm = "back\033[7mup" };

/* db runs for a fifth of the time, and then waits for a lock that backup holds. */
static int add_spike(struct part_writer *part, uint64_t start, uint64_t ns,
		     enum call_outcome outcome)
{
	uint64_t blocked = start + ns / 5, end = start + ns;
	struct interval intervals[] = {
		{ start, blocked, INTERVAL_RUNNING, 0, &db },
		{ blocked, end, INTERVAL_BLOCKED, 0, &db, stack("vfs_write", "__mutex_lock"), LOCK,
		  &backup, .waker_stack = stack("save_all", "mutex_unlock") },
		{ start, end, INTERVAL_RUNNING, 1, &backup },
		{ end - MS(1), end - MS(1), INTERVAL_SAMPLE, 1, &backup,
		  stack("save_all", "compress") },
	};
	const struct spike spike = { site("vfs_write"),
				     &db,
				     outcome,
				     0,
				     start,
				     end,
				     MS(1),
				     .intervals = intervals,
				     .nr_intervals = ARRAY_SIZE(intervals) };
	struct writer out __cleanup(writer_clear) = {};

	if (spike_encode(&out, &spike))
		return -1;
	return part_writer_append(part, (struct chunk_header){ .type = CHUNK_SPIKE }, out.data,
				  out.len);
}

int main(void)
{
	struct synth synth;
	bool failed;

	synth_start(&synth, &(struct synth_kernel){ .nr_cpus = 2 }, STDOUT_FILENO);
	failed = part_write_fact(synth.part, FACT_WATCH, "vfs_write") ||
		 add_spike(synth.part, MS(100), MS(10), CALL_RETURNED) ||
		 add_spike(synth.part, MS(200), MS(20), CALL_STUCK) ||
		 add_spike(synth.part, MS(200), MS(50), CALL_RETURNED);
	synth_finish(&synth, true);
	return failed;
}
