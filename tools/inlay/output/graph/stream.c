// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/stream.h"

#include <errno.h>

#include "output/graph/task_spool.h"
#include "util/containers/array.h"

/* How many lines may wait behind a call that has not closed. */
#define MAX_WAITING (1 << 17)

static int print_banner(struct graph_stream *stream, const struct ordered_line *line)
{
	struct ordered_line *last;

	if (array_reserve(&stream->last_on_cpu, &stream->nr_cpus, line->cpu + 1))
		return -ENOMEM;
	last = &stream->last_on_cpu[line->cpu];
	if (last->comm && last->pid == line->pid) {
		last->comm = line->comm;
		return 0;
	}
	if (line->pid != PID_UNKNOWN)
		columns_print_banner(stream->out, stream->layout, line->cpu, last->comm, last->pid,
				     line->comm, line->pid);
	*last = *line;
	return 0;
}

static int take_line(const struct ordered_line *line, const char *text, void *context)
{
	struct graph_stream *stream = context;
	struct ordered_line sequel;

	if (line->role == ROLE_SEQUEL) {
		/* It goes where its comment went, which may be nowhere. */
		if (line->serial != stream->previous.serial + 1)
			return 0;
		sequel = stream->previous;
		sequel.serial = line->serial;
		sequel.len = line->len;
		line = &sequel;
	}
	stream->previous = *line;
	if (line->comm && stream->spool)
		return task_spool_add(stream->spool, line, text);
	if (line->comm && stream->makes_banners && print_banner(stream, line))
		return -ENOMEM;
	writer_bytes(stream->out, text, line->len);
	return stream->out->err;
}

static int drain(struct graph_stream *stream, uint64_t serial)
{
	int err = reorder_drain(&stream->lines, serial, take_line, stream);

	stream->nr_left = stream->lines.count;
	return err;
}

int graph_stream_advance(struct graph_stream *stream, uint64_t serial)
{
	const struct reorder *lines = &stream->lines;

	stream->complete_before = serial;
	/* A drain costs as much as there is, however little it prints. */
	if (lines->count > 2 * stream->nr_left) {
		int err = drain(stream, serial);

		if (err)
			return err;
	}
	return lines->count > MAX_WAITING &&
	       lines->lines[lines->count - 1].serial > serial + MAX_WAITING / 2;
}

int graph_stream_show(struct graph_stream *stream)
{
	int err = drain(stream, stream->complete_before);

	if (err)
		return err;
	return writer_flush(stream->out);
}

int graph_stream_finish(struct graph_stream *stream)
{
	int err = drain(stream, UINT64_MAX);

	return err || !stream->spool ? err : task_spool_print(stream->spool, stream->out);
}

void graph_stream_clear(struct graph_stream *stream)
{
	task_spool_free(stream->spool);
	reorder_clear(&stream->lines);
	free(stream->last_on_cpu);
}
