// SPDX-License-Identifier: GPL-2.0-only
/*
 * The same batch of system calls is timed without the tracers and with them. The difference, over
 * the calls that the batch recorded, is the cost of one. The part of that inside a call's own
 * duration shows in the shortest calls, which themselves do next to nothing.
 */
#include "capture/ftrace/calibrate.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/stat.h>

#include "capture/machine.h"
#include "capture/ftrace/global_files.h"
#include "util/log.h"
#include "util/stats.h"

/* A batch is short enough for most to see no interrupt. */
#define NR_BATCHES 25
#define ROUNDS_PER_BATCH 4
#define SHORT_CALL_QUANTILE 0.1
/* Other code is colder, and reaches the hooks by other paths. */
#define MIN_RELATIVE_ERROR 0.005
/* What a batch calls that is hooked in addition to -T. */
#define HOOKED_FUNCTION "*sys_getppid"

struct batch {
	uint64_t start, end;
	uint64_t nr_calls;
};

struct calibration {
	int pipe[2];
	struct pollfd buffers[NR_STREAMS];
	struct batch untraced[NR_BATCHES], traced[NR_BATCHES];
	double *durations;
	size_t nr_durations, capacity;
	uint64_t whole_since; /* earlier records may have been overwritten */
};

/* Tail calls cost more than others, so the mix should be like that of ordinary work. */
static void run_batches(const struct calibration *calibration, struct batch *batches)
{
	for (struct batch *batch = batches; batch < batches + NR_BATCHES; batch++) {
		struct stat status;
		char byte;

		batch->start = machine_trace_time();
		for (int i = 0; i < ROUNDS_PER_BATCH; i++) {
			getppid();
			stat("/", &status);
			if (write(calibration->pipe[1], "", 1) != 1 ||
			    read(calibration->pipe[0], &byte, 1) != 1)
				break;
		}
		batch->end = machine_trace_time();
	}
}

static int note_exit(struct calibration *calibration, uint64_t time, uint64_t duration)
{
	for (struct batch *batch = calibration->traced; batch < calibration->traced + NR_BATCHES;
	     batch++) {
		if (batch->start < calibration->whole_since || time < batch->start ||
		    time >= batch->end)
			continue;
		batch->nr_calls++;
		if (array_reserve(&calibration->durations, &calibration->capacity,
				  calibration->nr_durations + 1))
			return -ENOMEM;
		calibration->durations[calibration->nr_durations++] = duration;
	}
	return 0;
}

/* A buffer that overflows loses its oldest records, so the last batches still count. */
static int read_records(struct calibration *calibration, const struct page_format *format, int fd)
{
	char *page __cleanup(memory_release) = malloc(getpagesize());
	int err = page ? 0 : -ENOMEM;

	while (!err && page_read(fd, page) > 0) {
		struct subbuf_cursor cursor = subbuf_open(&format->layout, page);

		if (subbuf_commit(&format->layout, page) & COMMIT_MISSED_EVENTS)
			calibration->whole_since = cursor.time;
		while (!err && subbuf_next(&cursor) == SUBBUF_RECORD) {
			struct raw_record record = record_at(&format->records, &cursor);

			if (record.kind == RECORD_EXIT)
				err = note_exit(calibration, cursor.time,
						record_uint(&record, FIELD_RETTIME) -
							record_uint(&record, FIELD_CALLTIME));
		}
	}
	return err;
}

static struct tracer_cost work_out(struct calibration *calibration)
{
	double untraced[NR_BATCHES], costs[NR_BATCHES], baseline, total, spread, inner;
	size_t count = 0;

	for (size_t i = 0; i < NR_BATCHES; i++)
		untraced[i] = calibration->untraced[i].end - calibration->untraced[i].start;
	baseline = stats_median(untraced, NR_BATCHES);
	for (size_t i = 0; i < NR_BATCHES; i++) {
		const struct batch *batch = &calibration->traced[i];

		if (batch->nr_calls)
			costs[count++] = (batch->end - batch->start - baseline) / batch->nr_calls;
	}
	total = count > NR_BATCHES / 2 ? stats_median(costs, count) : 0;
	if (total <= 0)
		return (struct tracer_cost){};

	spread = stats_quantile(costs, count, 0.75) - stats_quantile(costs, count, 0.25);
	stats_sort(calibration->durations, calibration->nr_durations);
	inner = min(total, stats_quantile(calibration->durations, calibration->nr_durations,
					  SHORT_CALL_QUANTILE));
	return (struct tracer_cost){ inner, total - inner,
				     max(spread / 2, total * MIN_RELATIVE_ERROR) };
}

/*
 * Each record costs less while a reader waits for the buffer to fill, as one does in a run. The
 * kernel ignores the wake level if the buffer is empty, and ends such a wait at the next page.
 */
static void wait_as_reader(struct calibration *calibration)
{
	getppid();
	poll(calibration->buffers, NR_STREAMS, 0);
}

static int run_traced(struct calibration *calibration, struct ftrace *ftrace, int cpu)
{
	int err;

	ftrace_start_tracers(ftrace);
	err = journal_error(ftrace->journal);
	if (err)
		return err;
	for (unsigned int stream = 0; stream < ftrace->nr_streams; stream++) {
		calibration->buffers[stream].fd = ftrace_open_pipe(ftrace, stream, cpu);
		if (calibration->buffers[stream].fd < 0)
			return calibration->buffers[stream].fd;
	}
	err = ftrace_switch(ftrace, true);
	if (err)
		return err;
	wait_as_reader(calibration);
	run_batches(calibration, calibration->traced);
	return ftrace_switch(ftrace, false);
}

static void calibration_clear(struct calibration *calibration)
{
	for (unsigned int stream = 0; stream < NR_STREAMS; stream++)
		fd_release(&calibration->buffers[stream].fd);
	fd_release(&calibration->pipe[0]);
	fd_release(&calibration->pipe[1]);
	free(calibration->durations);
}

static int measure(struct ftrace *ftrace, const struct page_format *format, int cpu,
		   struct tracer_cost *ret)
{
	struct calibration calibration __cleanup(calibration_clear) = {
		.pipe = { -1, -1 },
		.buffers = { { -1, POLLIN }, { -1, POLLIN } },
	};
	int err = configure_calibration(ftrace, cpu, HOOKED_FUNCTION);

	if (err)
		return err;
	if (pipe2(calibration.pipe, O_CLOEXEC))
		return log_errno("cannot make a pipe");
	run_batches(&calibration, calibration.untraced);
	err = run_traced(&calibration, ftrace, cpu);
	if (err)
		return err;
	err = read_records(&calibration, format, calibration.buffers[STREAM_GRAPH].fd);
	if (err)
		return err;
	*ret = work_out(&calibration);
	if (calibration.whole_since && !ret->outer_ns && !ret->inner_ns)
		log_warning(
			"the tracer's cost was not measured: too little memory is free for its buffer\n"
			"--overhead=subtract will estimate it from the trace");
	return 0;
}

int calibrate(struct ftrace *ftrace, const struct page_format *format, struct tracer_cost *ret)
{
	cpu_set_t allowed, here;
	int cpu = sched_getcpu(), err;

	*ret = (struct tracer_cost){};
	if (cpu < 0 || sched_getaffinity(0, sizeof(allowed), &allowed) ||
	    !global_files_can_widen(ftrace))
		return 0;
	CPU_ZERO(&here);
	CPU_SET(cpu, &here);
	if (sched_setaffinity(0, sizeof(here), &here))
		return 0;
	err = measure(ftrace, format, cpu, ret);
	sched_setaffinity(0, sizeof(allowed), &allowed);
	if (err)
		return err;
	log_debug("the tracer costs %.1f ns inside a call and %.1f ns around it, +-%.1f ns",
		  ret->inner_ns, ret->outer_ns, ret->error_ns);
	/* This zeroes their counters too. */
	for (unsigned int stream = 0; stream < ftrace->nr_streams; stream++)
		journal_write(ftrace->journal, ftrace_path(ftrace, stream, "trace").text, "");
	return journal_error(ftrace->journal);
}
