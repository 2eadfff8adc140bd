// SPDX-License-Identifier: GPL-2.0-only
/* Which calls a watch picks from the kernel's events, and what it remembers of their time. */
#include <inttypes.h>

#include "capture/watch/calls.h"
#include "capture/watch/ration.h"
#include "support/tap.h"
#include "util/clock.h"

#define MS(n) ((uint64_t)(n)*NSEC_PER_MSEC)

/* No task of the machine has these. */
enum {
	DB = 5000001,
	OTHER,
	INLAY
};

static struct bench {
	struct watch_config config;
	struct strlist comms;
	struct idset cpus, own;
	struct history *history;
	struct tracker *tracker;
	struct calls *calls;

	uint64_t nr_kept;
	struct caught_call last;
	uint64_t ns[NR_INTERVAL_KINDS]; /* of the last call's task */
	int32_t waker;
} bench;

static int keep(const struct caught_call *call, void *context)
{
	struct spike spike = { .task = call->task,
			       .start_ns = call->start_ns,
			       .end_ns = call->end_ns };
	struct interval_list list = {};
	int err = tracker_select(bench.tracker, &spike, &list);

	bench.nr_kept++;
	bench.last = *call;
	memset(bench.ns, 0, sizeof(bench.ns));
	for (size_t i = 0; i < list.count; i++) {
		const struct interval *interval = &list.items[i];
		uint64_t start_ns = max(interval->start_ns, call->start_ns);

		if (interval->task != call->task || start_ns >= interval->end_ns)
			continue;
		bench.ns[interval->kind] += interval->end_ns - start_ns;
		if (interval->kind == INTERVAL_BLOCKED)
			bench.waker = interval->waker ? interval->waker->pid : 0;
	}
	free(list.items);
	return err ? err : 1;
}

static void end_watch(void)
{
	calls_release(&bench.calls);
	tracker_release(&bench.tracker);
	history_release(&bench.history);
	idset_clear(&bench.own);
}

static void begin_watch(struct slow_limit above)
{
	end_watch();
	bench = (struct bench){ { above, 0, &bench.comms, &bench.cpus } };
	if (idset_add(&bench.own, INLAY) || history_new(0, NULL, &bench.history) ||
	    tracker_new(&(struct tracker_config){ bench.history, NULL, 2, &bench.own },
			&bench.tracker) ||
	    calls_new(&(struct calls_config){ &bench.config, bench.tracker, keep }, &bench.calls))
		must(NULL);
}

static void add(struct watch_event event)
{
	if (tracker_add(bench.tracker, &event) || calls_add(bench.calls, &event))
		must(NULL);
}

static void enter(uint64_t ns)
{
	add((struct watch_event){ WATCH_CALL_ENTRY, ns, 0, DB, .address = 1 });
}

static void leave(uint64_t ns, uint64_t duration_ns)
{
	add((struct watch_event){ WATCH_CALL_EXIT, ns, 0, DB, .address = 1,
				  .duration_ns = duration_ns });
}

static void call(uint64_t ns, uint64_t duration_ns)
{
	enter(ns);
	leave(ns + duration_ns, duration_ns);
}

static void switch_to(int ms, int32_t from, enum leave_state state, int32_t to)
{
	add((struct watch_event){ WATCH_SWITCH, MS(ms), 0, from, .other_pid = to, .state = state });
}

static void wake(int ms, unsigned int cpu, int32_t current, enum interrupt_kind context)
{
	add((struct watch_event){ WATCH_WAKING, MS(ms), cpu, current, context, DB });
}

static void test_sleep(enum interrupt_kind context, int32_t waker, const char *name)
{
	begin_watch((struct slow_limit){ MS(10) });
	enter(MS(1));
	switch_to(2, DB, LEAVES_ASLEEP, OTHER);
	wake(50, 0, OTHER, context);
	switch_to(53, OTHER, LEAVES_RUNNABLE, DB);
	leave(MS(54), MS(53));
	ok(bench.ns[INTERVAL_RUNNING] == MS(2) && bench.ns[INTERVAL_BLOCKED] == MS(48) &&
		   bench.ns[INTERVAL_RUNNABLE] == MS(3) && bench.waker == waker,
	   "%s", name);
}

static void test_states(void)
{
	test_sleep(INTERRUPT_NONE, OTHER, "a sleep ends at its wake-up, not when the task runs");
	test_sleep(INTERRUPT_HARD, 0, "the task that an interrupt finds is no waker");

	begin_watch((struct slow_limit){ MS(10) });
	enter(MS(1));
	wake(2, 1, INLAY, INTERRUPT_NONE);
	switch_to(3, DB, LEAVES_ASLEEP, OTHER);
	switch_to(53, OTHER, LEAVES_RUNNABLE, DB);
	leave(MS(54), MS(53));
	is_int(bench.ns[INTERVAL_RUNNABLE], MS(50),
	       "a task that is woken on its way to sleep waits for a CPU");

	begin_watch((struct slow_limit){ MS(10) });
	enter(MS(1));
	switch_to(2, DB, LEAVES_RUNNABLE, INLAY);
	switch_to(50, INLAY, LEAVES_ASLEEP, DB);
	leave(MS(51), MS(50));
	ok(!bench.nr_kept && calls_totals(bench.calls).nr_own == 1,
	   "a call that only waited for inlay is counted, and not explained");

	begin_watch((struct slow_limit){ MS(10) });
	enter(MS(1));
	add((struct watch_event){ WATCH_EVENTS_LOST, MS(2), .until_ns = MS(40) });
	leave(MS(51), MS(50));
	is_int(bench.ns[INTERVAL_RUNNING], MS(1 + 11),
	       "nothing is said of the time of lost events");

	begin_watch((struct slow_limit){ MS(10) });
	enter(MS(1));
	for (int ms = 2; ms < 1000; ms += 2) {
		switch_to(ms, DB, LEAVES_RUNNABLE, OTHER);
		switch_to(ms + 1, OTHER, LEAVES_RUNNABLE, DB);
	}
	leave(MS(1000), MS(999));
	ok(bench.ns[INTERVAL_RUNNING] > 0 && bench.ns[INTERVAL_RUNNING] < MS(64),
	   "nor of time that the history has overwritten");
}

static void test_stuck(void)
{
	begin_watch((struct slow_limit){ MS(10) });
	enter(MS(1));
	ok(!calls_check(bench.calls, MS(500)) && !bench.nr_kept, "a slow call gets time to return");
	ok(!calls_check(bench.calls, MS(1500)) && !calls_check(bench.calls, MS(2500)) &&
		   bench.nr_kept == 1 && bench.last.outcome == CALL_STUCK,
	   "then it is reported as stuck, once");
	leave(MS(3001), MS(3000));
	ok(bench.nr_kept == 2 && bench.last.outcome == CALL_RETURNED &&
		   calls_totals(bench.calls).nr_slow == 1,
	   "and again as it returns, but is counted once");

	enter(MS(4000));
	add((struct watch_event){ WATCH_CALLS_LOST, MS(4001), .until_ns = MS(4002) });
	ok(!calls_check(bench.calls, MS(9000)) && bench.nr_kept == 2,
	   "a call whose exit may be lost is not stuck");
	leave(MS(9001), MS(5001));
	is_int(bench.last.start_ns, MS(4000), "its exit still tells when it began");
}

static void test_percentile(void)
{
	uint64_t seed = 1, threshold_ns;

	begin_watch((struct slow_limit){ .percentile = 99.9 });
	for (int i = 0; i < 999; i++)
		call(MS(i), 1 + next_random(&seed) % 100000);
	ok(!bench.nr_kept && !calls_totals(bench.calls).threshold_ns, "p99.9 needs 1,000 calls");
	for (int i = 999; i < 100000; i++)
		call(MS(i), 1 + next_random(&seed) % 100000);
	threshold_ns = calls_totals(bench.calls).threshold_ns;
	ok(threshold_ns > 99000 && threshold_ns <= 100000, "and is then learnt: %" PRIu64,
	   threshold_ns);
	call(MS(100000), MS(1));
	is_int(bench.last.start_ns, MS(100000), "a call above it is caught");
}

static void test_storm(void)
{
	struct watch_totals totals;
	uint64_t after_one = 0;

	begin_watch((struct slow_limit){ MS(1) });
	for (int i = 0; i < 100000; i++) {
		call(MS(3 * i), MS(2));
		if (i == 10000)
			after_one = bench.nr_kept;
	}
	totals = calls_totals(bench.calls);
	ok(after_one >= RATION_BURST && bench.nr_kept <= after_one + 4,
	   "ten times the storm adds next to nothing: %" PRIu64 ", then %" PRIu64, after_one,
	   bench.nr_kept);
	ok(totals.nr_slow == 100000 && totals.nr_unexplained == 100000 - bench.nr_kept,
	   "the rest is counted");
	call(MS(300000), MS(200));
	is_int(bench.last.start_ns, MS(300000), "a long spike is not crowded out");
}

int main(void)
{
	test_states();
	test_stuck();
	test_percentile();
	test_storm();
	end_watch();
	return done_testing();
}
