// SPDX-License-Identifier: GPL-2.0-only
/* What is concluded from the intervals of a spike, after they were stored and read again. */
#include <errno.h>

#include "format/spikes/spikes.h"
#include "output/catch/words.h"
#include "support/spike_stacks.h"
#include "util/clock.h"
#include "util/containers/intern.h"

#define MS(n) ((uint64_t)(n)*NSEC_PER_MSEC)
#define LOCK 0x1000
#define CONCLUDES(want, name, ...)                                                            \
	concludes((struct interval[]){ __VA_ARGS__ },                                         \
		  sizeof((struct interval[]){ __VA_ARGS__ }) / sizeof(struct interval), want, \
		  name)

static const struct spike_task db = { 1, .comm = "db" }, ann = { 2, .comm = "ann" },
			       bob = { 3, .comm = "bob\033" };
static struct stack_resolver *resolver;

static struct interval runs(const struct spike_task *task, unsigned int cpu, int from, int to)
{
	return (struct interval){ MS(from), MS(to), INTERVAL_RUNNING, cpu, task };
}

static struct interval sleeps(const struct spike_task *task, int to, const char *in,
			      const struct spike_task *waker, const char *from)
{
	return (struct interval){ 0,
				  MS(to),
				  INTERVAL_BLOCKED,
				  0,
				  task,
				  stack("f", in),
				  strstr(in, "lock") ? LOCK : 0,
				  waker,
				  .waker_stack = waker ? stack("g", from) : NULL };
}

/* The call of f() by db takes the first 100 ms. */
static void store(struct writer *out, struct interval *intervals, size_t count)
{
	struct spike spike = { site("f"),
			       &db,
			       .end_ns = MS(100),
			       .sample_period_ns = MS(1),
			       .intervals = intervals,
			       .nr_intervals = count };

	must(spike_encode(out, &spike) ? NULL : out);
}

static struct explained_spike explain(struct interval *intervals, size_t count)
{
	struct writer stored __cleanup(writer_clear) = {};
	struct explained_spike result;
	struct spike spike;

	store(&stored, intervals, count);
	must(spike_decode(stored.data, stored.len, &arena, &spike) ? NULL : &spike);
	must(spike_explain(&spike, resolver, &arena, &result) ? NULL : &result);
	return result;
}

static void concludes(struct interval *intervals, size_t count, const char *want, const char *name)
{
	struct explained_spike spike = explain(intervals, count);
	struct writer text __cleanup(writer_clear) = {};

	write_conclusion(&text, &spike, " ");
	is_str(strchr(writer_string(&text), ':') + 2, want, name);
}

static void test_sleeps(void)
{
	CONCLUDES("100 ms blocked in f, held by ann-2, which was running.",
		  "who wakes a lock's waiter as it unlocks has held the lock",
		  sleeps(&db, 100, "__mutex_lock", &ann, "mutex_unlock"), runs(&ann, 0, 0, 100));
	CONCLUDES("100 ms blocked in f, woken by ann-2, which was running.",
		  "who wakes it with a signal has not",
		  sleeps(&db, 100, "__mutex_lock", &ann, "signal_wake_up"), runs(&ann, 0, 0, 100));
	CONCLUDES("100 ms blocked in f, woken by ann-2, which was running.",
		  "nor has who releases another kind of lock",
		  sleeps(&db, 100, "__mutex_lock", &ann, "up_write"), runs(&ann, 0, 0, 100));
	CONCLUDES("100 ms blocked in f, held by bob\\x1b-3 (1 more waiter had it in between), "
		  "which was running.",
		  "a task that only queued for the lock is not blamed",
		  sleeps(&db, 100, "__mutex_lock", &ann, "mutex_unlock"),
		  sleeps(&ann, 99, "__mutex_lock", &bob, "mutex_unlock"), runs(&ann, 0, 99, 100),
		  runs(&bob, 0, 0, 99));
	CONCLUDES("100 ms blocked in f, woken by ann-2, whose state was unknown (not recorded).",
		  "a waker's time may be unknown", sleeps(&db, 100, "schedule", &ann, "wake"));
	CONCLUDES("100 ms blocked in f, and not woken yet.", "a sleep that goes on has no waker",
		  sleeps(&db, 100, "schedule", NULL, NULL), runs(&ann, 0, 0, 100));
	CONCLUDES("70.0 ms unknown (not recorded).", "missing time is not guessed",
		  runs(&db, 0, 70, 100));
}

static void test_interrupt_in_scheduler(void)
{
	const struct site_ref *sites[] = {
		site("try_to_wake_up"),	      site("disk_irq"),	  site("__handle_irq_event_percpu"),
		site("asm_common_interrupt"), site("__schedule"), site("do_idle")
	};
	struct interval sleep = sleeps(&db, 100, "schedule", NULL, NULL);

	sleep.interrupt = (struct interrupt){ INTERRUPT_HARD, "sda" };
	sleep.waker_stack = &(struct stack_ref){ sites, ARRAY_SIZE(sites) };
	CONCLUDES("100 ms blocked in f, woken by the sda interrupt in disk_irq.",
		  "an interrupt that came during a switch has its handler", sleep);
}

static void test_rivals(void)
{
	const struct interval spin = { 0, MS(100), INTERVAL_SPINNING, 0, &db, .lock = LOCK };
	const struct interval wait = { 0, MS(100), INTERVAL_RUNNABLE, 1, &db };

	CONCLUDES("100 ms spinning on a lock in f, held by ann-2 (inferred: no other task ran in "
		  "the kernel), which was running.",
		  "a spin is a wait", runs(&db, 0, 0, 100), spin, runs(&ann, 1, 0, 100));
	CONCLUDES("100 ms spinning on a lock in f, whose holder is not recorded (in the kernel "
		  "meanwhile: ann-2, bob\\x1b-3).",
		  "of two tasks that may hold the lock, neither is blamed", runs(&db, 0, 0, 100),
		  spin, runs(&ann, 1, 0, 100), runs(&bob, 2, 0, 100));
	CONCLUDES("100 ms preempted, with the CPU taken by ann-2 for 60.0 ms of that, which was "
		  "running.",
		  "the task that had the CPU longest is blamed", wait, runs(&bob, 1, 0, 40),
		  runs(&ann, 1, 40, 100), runs(&bob, 0, 40, 100));
	CONCLUDES("100 ms preempted, with the CPU taken by ann-2.",
		  "also if it is not known what it did", wait,
		  { 0, MS(100), INTERVAL_ON_CPU, 1, &ann });
	CONCLUDES("100 ms preempted, and who had the CPU is not recorded.",
		  "a task that had it for a moment is not", wait, runs(&ann, 1, 90, 100));
}

static bool add_up(const struct wait_part *parts, size_t count, uint64_t total_ns)
{
	for (size_t i = 0; i < count; i++) {
		const struct wait_agent *by = parts[i].by;

		if (parts[i].ns > total_ns || (i && parts[i].ns > parts[i - 1].ns) ||
		    (by && by->nr_parts && !add_up(by->parts, by->nr_parts, parts[i].ns)))
			return false;
		total_ns -= parts[i].ns;
	}
	return !total_ns;
}

/* They overlap, leave gaps and wake one another in circles. */
static void make_random(struct interval *intervals, size_t count, uint64_t *seed)
{
	const struct spike_task *tasks[] = { &db, &ann, &bob };

	for (size_t i = 0; i < count; i++) {
		struct interval *interval = &intervals[i];

		*interval = sleeps(tasks[next_random(seed) % 3], 0,
				   next_random(seed) % 2 ? "osq_lock" : "schedule",
				   tasks[next_random(seed) % 3], "mutex_unlock");
		interval->kind = next_random(seed) % NR_INTERVAL_KINDS;
		interval->cpu = next_random(seed) % 3;
		interval->start_ns = next_random(seed) % MS(100);
		interval->end_ns = interval->start_ns + next_random(seed) % MS(30);
	}
}

static void test_random(void)
{
	struct writer stored __cleanup(writer_clear) = {};
	struct interval intervals[60];
	size_t nr_wrong = 0, nr_accepted = 0;
	uint64_t seed = 1;
	struct spike spike;

	for (int round = 0; round < 300; round++) {
		struct explained_spike result;

		make_random(intervals, ARRAY_SIZE(intervals), &seed);
		result = explain(intervals, ARRAY_SIZE(intervals));
		nr_wrong += !add_up(result.parts, result.nr_parts, MS(100));
	}
	is_int(nr_wrong, 0, "parts add up, the longest first, at every depth");

	store(&stored, intervals, ARRAY_SIZE(intervals));
	for (size_t len = 0; len < stored.len; len++)
		nr_accepted += spike_decode(stored.data, len, &arena, &spike) != -EBADMSG;
	is_int(nr_accepted, 0, "a stored spike that is cut anywhere is refused");
}

int main(void)
{
	must(stack_resolver_new(NULL, &resolver) ? NULL : resolver);
	test_sleeps();
	test_interrupt_in_scheduler();
	test_rivals();
	test_random();
	stack_resolver_free(resolver);
	arena_clear(&arena);
	return done_testing();
}
