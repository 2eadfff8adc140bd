// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/merge.h"

#include <fcntl.h>
#include <poll.h>

#include "capture/machine.h"
#include "capture/watch/instance.h"
#include "trace/cpu_stats.h"
#include "util/containers/heap.h"
#include "util/log.h"

/* One CPU's share of one buffer. */
struct pipe {
	int fd;
	unsigned int cpu;
	bool has_calls; /* else the scheduler's events */
	bool has_record; /* the cursor stands on one that has yet to be handed out */
	bool follows_loss;
	void *page;
	struct subbuf_cursor cursor;
};

struct merge {
	const struct ftrace *ftrace;
	const struct page_format *format;
	const struct watch_events *events;
	struct excerpts *excerpts;
	uint64_t now_ns, until_ns;

	struct pipe *pipes;
	struct pollfd *fds; /* one for each pipe, and one more */
	size_t nr_pipes;
	struct pipe **heap; /* those that have a record */
	size_t heap_size;
};

/* A loss began right after the pipe's last record, and so is told at once. */
static uint64_t due_time(const void *item)
{
	const struct pipe *pipe = *(struct pipe *const *)item;

	return pipe->follows_loss ? 0 : pipe->cursor.time;
}

static bool is_before(const void *a, const void *b)
{
	return due_time(a) < due_time(b);
}

static const struct heap_type pipe_heap = { sizeof(struct pipe *), is_before };

static struct tracing_path pipe_path(const struct merge *merge, const struct pipe *pipe,
				     const char *file)
{
	if (pipe->has_calls)
		return ftrace_cpu_path(merge->ftrace, STREAM_GRAPH, pipe->cpu, file);
	return watch_instance_path(tracing_path("per_cpu/cpu%u/%s", pipe->cpu, file).text);
}

static int open_pipe(struct merge *merge, unsigned int cpu, bool has_calls)
{
	struct pipe *pipe = &merge->pipes[merge->nr_pipes];
	struct tracing *tracing = merge->ftrace->tracing;
	struct tracing_path path;

	*pipe = (struct pipe){ .cpu = cpu, .has_calls = has_calls };
	path = pipe_path(merge, pipe, "trace_pipe_raw");
	pipe->fd = tracing_open_file(tracing, path.text, O_RDONLY | O_NONBLOCK);
	if (pipe->fd < 0)
		return tracing_fail(tracing, "open", path.text, pipe->fd);
	merge->fds[merge->nr_pipes++] = (struct pollfd){ pipe->fd, POLLIN };
	pipe->page = calloc(1, getpagesize());
	if (!pipe->page)
		return -ENOMEM;
	pipe->cursor = subbuf_open(&merge->format->layout, pipe->page);
	return 0;
}

int merge_open(const struct ftrace *ftrace, const struct page_format *format,
	       const struct watch_events *events, struct excerpts *excerpts, struct merge **ret)
{
	struct merge *merge __cleanup(merge_release) = calloc(1, sizeof(*merge));
	size_t most = 2 * (size_t)machine_nr_cpus();
	int err = 0;

	if (!merge)
		return -ENOMEM;
	*merge = (struct merge){ ftrace, format, events, excerpts };
	merge->pipes = calloc(most, sizeof(*merge->pipes));
	merge->fds = calloc(most + 1, sizeof(*merge->fds));
	merge->heap = calloc(most, pipe_heap.item_size);
	if (!merge->pipes || !merge->fds || !merge->heap)
		return -ENOMEM;
	for (long cpu = -1; !err && (cpu = idset_next(&ftrace->target->cpus, cpu + 1)) >= 0;) {
		err = open_pipe(merge, cpu, true);
		if (!err)
			err = open_pipe(merge, cpu, false);
	}
	if (!err)
		*ret = take(merge);
	return err;
}

void merge_close(struct merge *merge)
{
	for (size_t i = 0; i < merge->nr_pipes; i++) {
		close(merge->pipes[i].fd);
		free(merge->pipes[i].page);
	}
	free(merge->pipes);
	free(merge->fds);
	free(merge->heap);
	free(merge);
}

/*
 * Most kernels call a buffer readable as soon as it has a record, if it was empty when poll() began.
 * To wake up is an event itself, so without a pause the watch would run on its own events.
 */
#define MIN_PAUSE_MS 10

void merge_wait(struct merge *merge, int fd, int timeout_ms)
{
	struct pollfd *own = &merge->fds[merge->nr_pipes];

	*own = (struct pollfd){ fd, POLLIN };
	if (!poll(own, 1, MIN_PAUSE_MS))
		poll(merge->fds, merge->nr_pipes + 1, timeout_ms - MIN_PAUSE_MS);
}

/* Moves on to the pipe's next record, if the kernel has one. */
static int advance(struct merge *merge, struct pipe *pipe)
{
	const struct subbuf_layout *layout = &merge->format->layout;

	while (!subbuf_next_short(&pipe->cursor) && subbuf_next(&pipe->cursor) != SUBBUF_RECORD) {
		int got = page_read(pipe->fd, pipe->page);

		if (got <= 0) {
			pipe->has_record = false;
			pipe->cursor.at = pipe->cursor.end;
			return got ? tracing_fail(merge->ftrace->tracing, "read",
						  pipe_path(merge, pipe, "trace_pipe_raw").text,
						  got) :
				     0;
		}
		pipe->cursor = subbuf_open(layout, pipe->page);
		pipe->follows_loss |= !!(subbuf_commit(layout, pipe->page) & COMMIT_MISSED_EVENTS);
	}
	pipe->has_record = true;
	return 0;
}

int merge_begin(struct merge *merge, uint64_t until_ns)
{
	merge->now_ns = max(merge->now_ns, merge->until_ns);
	merge->until_ns = until_ns;
	merge->heap_size = 0;
	for (struct pipe *pipe = merge->pipes; pipe < merge->pipes + merge->nr_pipes; pipe++) {
		int err = pipe->has_record ? 0 : advance(merge, pipe);

		if (err)
			return err;
		if (pipe->has_record)
			heap_add(&pipe_heap, merge->heap, merge->heap_size++, &pipe);
	}
	return 0;
}

/* An event's stack is the next record of its CPU, as interrupts are off between the two. */
static int take_record(struct merge *merge, struct pipe *pipe, struct watch_event *ret)
{
	int err;

	ret->type = WATCH_OTHER;
	watch_events_decode(merge->events, merge->format, &pipe->cursor, ret);
	merge->now_ns = max(merge->now_ns, pipe->cursor.time);
	if (merge->excerpts)
		excerpts_add(merge->excerpts, ret->type, pipe->cpu, merge->now_ns, &pipe->cursor);
	err = advance(merge, pipe);
	if (err || !pipe->has_record || pipe->follows_loss ||
	    watch_events_type(merge->events, &pipe->cursor) != WATCH_STACK)
		return err;
	watch_events_decode(merge->events, merge->format, &pipe->cursor, ret);
	return advance(merge, pipe);
}

int merge_next(struct merge *merge, struct watch_event *ret)
{
	struct pipe *pipe;

	if (!merge->heap_size || due_time(merge->heap) > merge->until_ns)
		return 0;
	pipe = merge->heap[0];
	ret->cpu = pipe->cpu;
	if (pipe->follows_loss) {
		pipe->follows_loss = false;
		ret->type = pipe->has_calls ? WATCH_CALLS_LOST : WATCH_EVENTS_LOST;
		ret->until_ns = pipe->cursor.time;
		if (merge->excerpts)
			excerpts_forget(merge->excerpts, ret->until_ns);
	} else {
		int err = take_record(merge, pipe, ret);

		if (err)
			return err;
	}
	ret->time_ns = merge->now_ns;
	if (!pipe->has_record)
		pipe = merge->heap[--merge->heap_size];
	if (merge->heap_size)
		heap_replace_first(&pipe_heap, merge->heap, merge->heap_size, &pipe);
	return 1;
}

uint64_t merge_count_lost(const struct merge *merge)
{
	uint64_t count = 0;

	for (size_t i = 0; i < merge->nr_pipes; i++) {
		char *stats __cleanup(memory_release) = NULL;

		if (!tracing_read(merge->ftrace->tracing,
				  pipe_path(merge, &merge->pipes[i], "stats").text, &stats))
			count += cpu_stats_overflow(stats);
	}
	return count;
}
