// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/watch.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include "capture/machine.h"
#include "capture/target/tasks.h"
#include "capture/watch/calls.h"
#include "capture/watch/instance.h"
#include "capture/watch/merge.h"
#include "capture/watch/samples.h"
#include "format/spikes/spikes.h"
#include "trace/facts.h"
#include "util/clock.h"
#include "util/log.h"

#define PERIOD_MS 100
/* A record has its time a moment before it can be read. */
#define COMMIT_DELAY_NS (5 * NSEC_PER_MSEC)
/* How much longer the history is than the kernel's buffers, and its limit unless -m is given. */
#define HISTORY_FACTOR 2
#define MAX_HISTORY_SIZE (256ULL << 20)
/* Of spikes that wait in memory for a reader who is held up. */
#define MAX_BACKLOG (64 << 20)

struct watch {
	struct ftrace *ftrace;
	struct spool *spool;
	const _Atomic uint64_t *start_time;
	struct watch_events *events;

	struct trace_info info;
	struct live_symbols *symbols;
	struct idset own_tids;
	struct watch_samples *samples; /* NULL if the machine cannot sample */
	struct excerpts *excerpts; /* NULL unless records are kept */
	struct history *history;
	struct tracker *tracker;
	struct calls *calls;
	struct merge *merge;

	pthread_t thread;
	bool has_thread;
	int stop_fd;
	atomic_bool stops, has_enough;
	atomic_int err;
};

DEFINE_RELEASE(watch_release, struct watch *, watch_free)

int watch_new(struct ftrace *ftrace, struct watch **ret)
{
	struct watch *watch __cleanup(watch_release) = calloc(1, sizeof(*watch));
	int err;

	if (!watch)
		return -ENOMEM;
	watch->ftrace = ftrace;
	watch->stop_fd = -1;
	err = watch_events_load(ftrace->tracing, &watch->events);
	if (err)
		return err;
	watch_instance_make(ftrace, watch_events_list(watch->events));
	*ret = take(watch);
	return 0;
}

static void stop_thread(struct watch *watch)
{
	if (!watch->has_thread)
		return;
	watch->stops = true;
	eventfd_write(watch->stop_fd, 1);
	pthread_join(watch->thread, NULL);
	watch->has_thread = false;
}

void watch_free(struct watch *watch)
{
	if (!watch)
		return;
	stop_thread(watch);
	merge_release(&watch->merge);
	calls_release(&watch->calls);
	tracker_release(&watch->tracker);
	history_release(&watch->history);
	excerpts_release(&watch->excerpts);
	watch_samples_release(&watch->samples);
	idset_clear(&watch->own_tids);
	live_symbols_free(watch->symbols);
	trace_info_clear(&watch->info);
	watch_events_release(&watch->events);
	fd_release(&watch->stop_fd);
	free(watch);
}

static void interval_list_clear(struct interval_list *list)
{
	free(list->items);
}

static int encode_spike(struct watch *watch, const struct caught_call *call, struct writer *out)
{
	struct interval_list list __cleanup(interval_list_clear) = {};
	struct arena arena __cleanup(arena_clear) = {};
	struct spike spike = {
		.function = live_symbols_site(watch->symbols, call->function, call->end_ns),
		.task = call->task,
		.outcome = call->outcome,
		.cpu = call->cpu,
		.start_ns = call->start_ns,
		.end_ns = call->end_ns,
	};
	int err = spike.function ? tracker_select(watch->tracker, &spike, &list) : -ENOMEM;

	if (!err && watch->samples)
		err = watch_samples_select(watch->samples, &spike, &list, &arena);
	if (err)
		return err;
	spike.intervals = list.items;
	spike.nr_intervals = list.count;
	return spike_encode(out, &spike);
}

/* Unless the stream is kept, its reader gives back the memory of what it has read. */
static bool has_backlog(const struct spool *spool)
{
	struct stat status;

	return !fstat(spool->fd, &status) && status.st_blocks * S_BLKSIZE > MAX_BACKLOG;
}

static int keep_spike(const struct caught_call *call, void *context)
{
	struct writer encoded __cleanup(writer_clear) = {};
	struct watch *watch = context;
	int err;

	if (spool_is_closed(watch->spool) || (!watch->excerpts && has_backlog(watch->spool)))
		return 0;
	err = encode_spike(watch, call, &encoded);
	if (!err && watch->excerpts)
		err = excerpts_write(watch->excerpts, call->start_ns, watch->spool);
	if (!err)
		err = spool_side_chunk(watch->spool, CHUNK_SPIKE, encoded.data, encoded.len);
	return err ? err : !spool_is_closed(watch->spool);
}

/* Deals with the events up to @until_ns, and sets that to the time of the last if it stops early. */
static int catch_up(struct watch *watch, uint64_t *until_ns)
{
	struct watch_event event;
	int more = merge_begin(watch->merge, *until_ns);

	while (more >= 0 && (more = merge_next(watch->merge, &event)) > 0) {
		int err = tracker_add(watch->tracker, &event);

		if (!err && event.time_ns >= *watch->start_time)
			err = calls_add(watch->calls, &event);
		if (err)
			return err;
		if (calls_have_enough(watch->calls)) {
			*until_ns = event.time_ns;
			return 0;
		}
	}
	return more;
}

static int watch_calls(struct watch *watch)
{
	for (;;) {
		bool is_last = watch->stops;
		uint64_t now_ns = machine_trace_time() - (is_last ? 0 : COMMIT_DELAY_NS);
		int err = catch_up(watch, &now_ns);

		if (!err && !is_last)
			err = calls_check(watch->calls, now_ns);
		if (err)
			return err;
		if (is_last || calls_have_enough(watch->calls))
			return calls_finish(watch->calls, now_ns);
		err = watch->samples ? watch_samples_keep_up(watch->samples) : 0;
		if (err)
			return err;
		merge_wait(watch->merge, watch->stop_fd, PERIOD_MS);
	}
}

static void *run_thread(void *context)
{
	struct watch *watch = context;

	/* As the readers do, so that a busy machine does not make it lose events. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	watch->err = idset_add(&watch->own_tids, gettid());
	if (!watch->err)
		watch->err = watch_calls(watch);
	watch->has_enough = calls_have_enough(watch->calls);
	return NULL;
}

static uint64_t history_size(const struct ftrace *ftrace)
{
	uint64_t size = 0;

	for (long cpu = -1; (cpu = idset_next(&ftrace->target->cpus, cpu + 1)) >= 0;)
		size += ftrace->buffer_size * HISTORY_FACTOR;
	return ftrace->config->buffer_size ? size : min(size, MAX_HISTORY_SIZE);
}

static int make_memory(struct watch *watch, const struct page_format *format)
{
	uint64_t size = history_size(watch->ftrace);
	int err = machine_identify(&watch->info);

	if (err)
		return err;
	if (live_symbols_new(&watch->info, &watch->symbols) ||
	    history_new(size, watch->symbols, &watch->history))
		return -ENOMEM;
	if (!watch->ftrace->config->watch->keep_records)
		return 0;
	return excerpts_new(&format->layout, size, &watch->excerpts);
}

static int make_tracker(struct watch *watch)
{
	struct tracker_config tracker = { watch->history, watch->symbols, machine_nr_cpus(),
					  &watch->own_tids, machine_trace_time() };
	struct calls_config calls = { watch->ftrace->config->watch, NULL, keep_spike, watch };
	int err = tasks_add_threads(&watch->own_tids, getpid());

	if (!err)
		err = tasks_add_threads(&watch->own_tids, getppid());
	if (!err)
		err = tracker_new(&tracker, &watch->tracker);
	if (err)
		return err;
	calls.tracker = watch->tracker;
	return calls_new(&calls, &watch->calls);
}

int watch_start(struct watch *watch, const struct page_format *format, struct spool *spool,
		const _Atomic uint64_t *start_time)
{
	const struct ftrace *ftrace = watch->ftrace;
	int err = make_memory(watch, format);

	watch->spool = spool;
	watch->start_time = start_time;
	if (!err)
		err = watch_samples_start(&ftrace->config->watch->above, &ftrace->target->cpus,
					  watch->symbols, &watch->samples);
	if (!err)
		err = merge_open(ftrace, format, watch->events, watch->excerpts, &watch->merge);
	if (err)
		return err;
	journal_write(ftrace->journal, watch_instance_path("tracing_on").text, "1");
	err = journal_error(ftrace->journal);
	if (!err)
		err = make_tracker(watch);
	if (err)
		return err;

	watch->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (watch->stop_fd < 0)
		return log_errno("cannot start the watch");
	err = pthread_create(&watch->thread, NULL, run_thread, watch);
	if (err)
		return log_fail(-err, "cannot start the watch: %s", strerror(err));
	watch->has_thread = true;
	return 0;
}

int watch_error(const struct watch *watch)
{
	return watch->err;
}

bool watch_has_enough(const struct watch *watch)
{
	return watch->has_enough;
}

static int write_totals(struct part_writer *part, const struct watch_totals *totals)
{
	const struct {
		const char *key;
		uint64_t value;
	} facts[] = {
		{ FACT_WATCH_UNEXPLAINED, totals->nr_unexplained },
		{ FACT_WATCH_SLOW, totals->nr_slow },
		{ FACT_WATCH_OWN, totals->nr_own },
		{ FACT_WATCH_LOST, totals->nr_lost },
		{ FACT_WATCH_THRESHOLD_NS, totals->threshold_ns },
		{ FACT_WATCH_CALLS, totals->nr_calls },
	};
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(facts); i++)
		err = part_write_fact(part, facts[i].key,
				      tracing_path("%" PRIu64, facts[i].value).text);
	return err;
}

int watch_finish(struct watch *watch)
{
	struct watch_totals totals;

	stop_thread(watch);
	if (watch->err)
		return watch->err;
	totals = calls_totals(watch->calls);
	totals.nr_lost = merge_count_lost(watch->merge);
	return spool_report(watch->spool, write_totals(watch->spool->part, &totals));
}
