// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/readers.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "capture/ftrace/tracepoints.h"
#include "capture/machine.h"
#include "capture/recorder/thinning.h"
#include "capture/recorder/wakers.h"
#include "format/ringbuf/subbuf.h"
#include "trace/cpu_stats.h"
#include "util/log.h"

#define BATCH_SIZE (256 << 10)
/* A record gets its time before it is committed, and cannot be read in between. */
#define COMMIT_DELAY_NS (50 * NSEC_PER_MSEC)
/* Before Linux 6.1, poll() returns for a single record. */
#define PAUSE_US 1000
/* Records that a workload makes faster than they are read are lost. */
#define READER_NICE (-20)
/* The usual 8 MiB can cost a huge page for each CPU. */
#define READER_STACK_SIZE (256 << 10)

/* One CPU's buffer of one stream. */
struct ring {
	int fd;
	struct spool_lane lane;
	char *batch;
	size_t len;
	uint64_t nr_skipped;
};

struct cpu_reader {
	struct readers *all;
	unsigned int cpu;
	struct ring rings[NR_STREAMS];
	struct thinning thinning;
	struct idset wakers; /* whose names it has stored */
	size_t unwanted_size; /* of the function tracer's pages since the last wanted one */
	size_t nr_pages; /* read since it woke */
	bool woke_early;
	_Atomic uint64_t drained_until;
	pthread_t thread;
};

struct readers {
	const struct ftrace *ftrace;
	const struct page_format *format;
	struct spool *spool;
	const _Atomic uint64_t *start_time;
	bool thin; /* see thinning.h */
	int stop_fd;
	atomic_int err;
	size_t count, nr_running;
	struct cpu_reader items[];
};

/* Reads a batch. Returns 1 if records before @until may be left, else 0 or a negative errno. */
static int fill(struct cpu_reader *reader, struct ring *ring, uint64_t until)
{
	const struct subbuf_layout *layout = &reader->all->format->layout;

	for (ring->len = 0; ring->len < BATCH_SIZE;) {
		char *page = ring->batch + ring->len;
		int got = page_read(ring->fd, page);

		if (got < 0)
			return log_fail(got, "cannot read the buffer of CPU %u: %s", reader->cpu,
					strerror(-got));
		if (!got)
			return 0;
		reader->nr_pages++;
		got = subbuf_open(layout, page).time < until;
		if (subbuf_drop_before(layout, page, *reader->all->start_time, &ring->nr_skipped))
			ring->len += getpagesize();
		/* To go on would chase the writer, for a few records a page. */
		if (!got)
			return 0;
	}
	return 1;
}

/* Spools the batch. Passes on @more, the result of fill(), unless that fails. */
static int flush(struct cpu_reader *reader, enum part_stream stream, int more)
{
	struct ring *ring = &reader->rings[stream];
	int err = spool_pages(reader->all->spool, &ring->lane, ring->batch, ring->len);

	return err ? err : more;
}

static int note_entries(struct cpu_reader *reader)
{
	const struct ring *ring = &reader->rings[STREAM_GRAPH];
	const struct page_format *format = reader->all->format;
	int err = 0;

	for (size_t at = 0; at < ring->len; at += getpagesize()) {
		struct subbuf_cursor cursor = subbuf_open(&format->layout, ring->batch + at);

		while (!err && subbuf_next(&cursor) == SUBBUF_RECORD) {
			enum record_kind kind = record_at(&format->records, &cursor).kind;

			if (kind == RECORD_ENTRY || kind == RECORD_RETADDR_ENTRY)
				err = thinning_note_entry(&reader->thinning, cursor.time);
		}
	}
	return err;
}

/* The mark of a gap starts a new page in a trace.dat, so it does not pay for a few records. */
static enum thinning_fate decide_fate(struct cpu_reader *reader, const char *page, bool wanted)
{
	size_t worth_a_gap = getpagesize() / 2;

	if (wanted)
		reader->unwanted_size = 0;
	else if (reader->unwanted_size < worth_a_gap)
		reader->unwanted_size += subbuf_trimmed_size(page, getpagesize());
	return thinning_decide(&reader->thinning, reader->unwanted_size < worth_a_gap);
}

static void thin_out(struct cpu_reader *reader, uint64_t known_until)
{
	struct ring *ring = &reader->rings[STREAM_FUNCTION];
	const struct subbuf_layout *layout = &reader->all->format->layout;
	size_t kept = 0;

	for (char *page = ring->batch; page < ring->batch + ring->len; page += getpagesize()) {
		bool marks_loss = subbuf_commit(layout, page) & COMMIT_MISSED_EVENTS;
		struct subbuf_cursor cursor = subbuf_open(layout, page);
		uint64_t first = cursor.time, last = 0;
		enum thinning_fate fate;
		uint64_t count = 0;
		bool wanted;

		for (; subbuf_next(&cursor) == SUBBUF_RECORD; count++)
			last = cursor.time;
		wanted = thinning_wants(&reader->thinning, first, last, known_until);
		fate = decide_fate(reader, page, wanted || marks_loss);
		if (fate != THINNING_KEEP)
			ring->nr_skipped += count;
		if (fate == THINNING_MARK)
			subbuf_make_gap(layout, page);
		if (fate != THINNING_DROP) {
			memmove(ring->batch + kept, page, getpagesize());
			kept += getpagesize();
		}
	}
	ring->len = kept;
}

/* Where every task is traced, the switches name them all. */
static int name_wakers(struct cpu_reader *reader)
{
	const struct ring *ring = &reader->rings[STREAM_GRAPH];
	const struct readers *all = reader->all;

	if (!all->ftrace->tracepoints->wakeups || all->ftrace->target->kind == TARGET_ALL)
		return 0;
	return wakers_name(&reader->wakers, all->format, ring->batch, ring->len,
			   all->ftrace->tracing, all->spool);
}

/* Moves a batch of the graph. Returns as fill() does. */
static int move_graph(struct cpu_reader *reader, uint64_t until)
{
	int more = fill(reader, &reader->rings[STREAM_GRAPH], until);
	int err = more < 0 ? more : name_wakers(reader);

	if (err)
		return err;
	if (reader->all->thin && note_entries(reader))
		return -ENOMEM;
	return flush(reader, STREAM_GRAPH, more);
}

/* The same for the function tracer. */
static int move_sites(struct cpu_reader *reader, uint64_t until)
{
	int more = fill(reader, &reader->rings[STREAM_FUNCTION], until), more_graph;

	if (more < 0)
		return more;
	if (reader->all->thin) {
		uint64_t now = machine_trace_time();

		do
			more_graph = move_graph(reader, now);
		while (more_graph > 0);
		if (more_graph < 0)
			return more_graph;
		thin_out(reader, now);
	}
	return flush(reader, STREAM_FUNCTION, more);
}

/* The streams take turns, so that neither overflows while the other is read. */
static int drain(struct cpu_reader *reader, uint64_t until)
{
	int more_graph = 1, more_sites = reader->all->ftrace->nr_streams > STREAM_FUNCTION;

	while ((more_graph || more_sites) && !spool_is_closed(reader->all->spool)) {
		more_sites = more_sites ? move_sites(reader, until) : 0;
		if (more_sites < 0)
			return more_sites;
		more_graph = more_graph ? move_graph(reader, until) : 0;
		if (more_graph < 0)
			return more_graph;
	}
	return 0;
}

/* Returns whether it is time to stop. */
static bool await_records(struct cpu_reader *reader)
{
	struct pollfd fds[1 + NR_STREAMS] = { { reader->all->stop_fd, POLLIN } };

	for (unsigned int stream = 0; stream < NR_STREAMS; stream++)
		fds[1 + stream] = (struct pollfd){ reader->rings[stream].fd, POLLIN };
	if (reader->woke_early && reader->nr_pages <= NR_STREAMS)
		usleep(PAUSE_US);
	reader->nr_pages = 0;
	reader->woke_early = poll(fds, ARRAY_SIZE(fds), READER_PERIOD_MS) != 0;
	return fds[0].revents;
}

static void *run_reader(void *context)
{
	struct cpu_reader *reader = context;
	bool last = false;
	int err = 0;

	setpriority(PRIO_PROCESS, gettid(), READER_NICE);
	while (!err && !last && !spool_is_closed(reader->all->spool)) {
		uint64_t now;

		last = await_records(reader);
		now = machine_trace_time();
		err = drain(reader, now);
		if (!err && !spool_is_closed(reader->all->spool))
			reader->drained_until = now;
	}
	if (err)
		reader->all->err = err;
	return NULL;
}

static int open_reader(struct readers *readers, unsigned int cpu)
{
	struct cpu_reader *reader = &readers->items[readers->count++];

	reader->all = readers;
	reader->cpu = cpu;
	for (unsigned int stream = 0; stream < NR_STREAMS; stream++)
		reader->rings[stream].fd = -1;

	for (unsigned int stream = 0; stream < readers->ftrace->nr_streams; stream++) {
		struct ring *ring = &reader->rings[stream];

		ring->lane = (struct spool_lane){ stream, cpu };
		ring->fd = ftrace_open_pipe(readers->ftrace, stream, cpu);
		if (ring->fd < 0)
			return ring->fd;
		ring->batch = malloc(BATCH_SIZE);
		if (!ring->batch)
			return -ENOMEM;
	}
	return 0;
}

/* Returns as pthread_create() does. */
static int start_thread(struct cpu_reader *reader)
{
	pthread_attr_t attr;
	int errnum = pthread_attr_init(&attr);

	if (errnum)
		return errnum;
	pthread_attr_setstacksize(&attr, READER_STACK_SIZE);
	errnum = pthread_create(&reader->thread, &attr, run_reader, reader);
	pthread_attr_destroy(&attr);
	return errnum;
}

DEFINE_RELEASE(readers_release, struct readers *, readers_free)

int readers_start(const struct ftrace *ftrace, const struct page_format *format,
		  struct spool *spool, const _Atomic uint64_t *start_time, struct readers **ret)
{
	struct readers *readers __cleanup(readers_release) =
		calloc(1, sizeof(*readers) + machine_nr_cpus() * sizeof(*readers->items));
	const struct filters *filters = ftrace->filters;
	int err = 0;

	if (!readers)
		return -ENOMEM;
	*readers = (struct readers){ ftrace, format, spool, start_time };
	readers->thin = ftrace->nr_streams > STREAM_FUNCTION &&
			(*filters->graph || *filters->nograph || filters->max_depth);
	readers->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (readers->stop_fd < 0)
		return log_errno("cannot start the readers");

	for (long cpu = -1; !err && (cpu = idset_next(&ftrace->target->cpus, cpu + 1)) >= 0;)
		err = open_reader(readers, cpu);
	for (; !err && readers->nr_running < readers->count; readers->nr_running++) {
		struct cpu_reader *reader = &readers->items[readers->nr_running];
		int errnum = start_thread(reader);

		if (errnum)
			return log_fail(-errnum, "cannot start the readers: %s", strerror(errnum));
	}
	if (!err)
		*ret = take(readers);
	return err;
}

static void join_all(struct readers *readers)
{
	eventfd_write(readers->stop_fd, 1);
	for (; readers->nr_running; readers->nr_running--)
		pthread_join(readers->items[readers->nr_running - 1].thread, NULL);
}

void readers_free(struct readers *readers)
{
	if (!readers)
		return;
	join_all(readers);
	for (struct cpu_reader *reader = readers->items; reader < readers->items + readers->count;
	     reader++) {
		for (unsigned int stream = 0; stream < NR_STREAMS; stream++) {
			fd_release(&reader->rings[stream].fd);
			free(reader->rings[stream].batch);
		}
		idset_clear(&reader->wakers);
		thinning_clear(&reader->thinning);
	}
	fd_release(&readers->stop_fd);
	free(readers);
}

int readers_error(const struct readers *readers)
{
	return readers->err;
}

uint64_t readers_watermark(const struct readers *readers)
{
	uint64_t time = UINT64_MAX;

	for (size_t i = 0; i < readers->count; i++)
		time = min(time, atomic_load(&readers->items[i].drained_until));
	return time - min(time, COMMIT_DELAY_NS);
}

static int write_stats(struct cpu_reader *reader, enum part_stream stream, uint64_t *nr_lost)
{
	const struct readers *all = reader->all;
	struct tracing_path path = ftrace_cpu_path(all->ftrace, stream, reader->cpu, "stats");
	struct writer wanted __cleanup(writer_clear) = {};
	char *stats __cleanup(memory_release) = NULL;
	int err = tracing_read(all->ftrace->tracing, path.text, &stats);

	if (err)
		return log_fail(err, "cannot read %s: %s", path.text, strerror(-err));
	*nr_lost += cpu_stats_overflow(stats);
	cpu_stats_discount(&wanted, stats, reader->rings[stream].nr_skipped);
	if (!writer_string(&wanted))
		return -ENOMEM;
	return spool_report(all->spool,
			    part_write_stats(all->spool->part, stream, reader->cpu, wanted.data));
}

int readers_finish(struct readers *readers, struct capture_result *result)
{
	int err;

	join_all(readers);
	err = readers->err;
	for (size_t i = 0; !err && i < readers->count; i++) {
		err = write_stats(&readers->items[i], STREAM_GRAPH, &result->nr_lost);
		if (!err && readers->ftrace->nr_streams > STREAM_FUNCTION)
			err = write_stats(&readers->items[i], STREAM_FUNCTION,
					  &result->nr_lost_sites);
	}
	return err;
}
