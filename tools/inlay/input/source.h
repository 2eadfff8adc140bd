/* SPDX-License-Identifier: GPL-2.0-only */
/* A trace of any format, read as events. The format is told from the content. */
#ifndef INLAY_INPUT_SOURCE_H
#define INLAY_INPUT_SOURCE_H

#include <stdbool.h>

#include "trace/event.h"
#include "trace/info.h"
#include "trace/spike.h"
#include "util/containers/arena.h"

struct source_config {
	bool keep_lines; /* fill in event.line and event.args, and send comments and other text */
	bool strict; /* a line that is not understood is an error */
	bool rewindable; /* copy a pipe to a temporary file, so that source_rewind() works */
	bool accept_folded; /* else folded text is refused, with the reason */
	enum call_sites call_sites; /* which to use, where a recording has two kinds */
};

struct source;

/* Each format puts a struct source at the start of its own state. */
struct source_ops {
	int (*read)(struct source *source, const struct event **events);
	int (*rewind)(struct source *source);
	void (*free)(struct source *source);
	int (*read_sample)(struct source *source, struct sample *ret); /* if it can have any */
	int (*read_spike)(struct source *source, struct arena *arena, struct spike *ret); /* too */
};

struct source {
	const struct source_ops *ops;
	struct trace_info info;
	bool is_stream; /* it may have to wait for events, and cannot be rewound */
	/* For a progress line: how much of the file is read. The total is 0 if not known. */
	uint64_t bytes_done, bytes_total;
};

/*
 * Opens @path, or standard input for "-", and reads far enough to fill in the info. Input that is
 * no function_graph trace is an error here. All of these functions report their errors.
 */
int source_open(const char *path, const struct source_config *config, struct source **ret);

/*
 * Points *@events at the next events, which stay valid until the next call. Returns how many,
 * 0 at the end, or a negative errno. A stream also ends once signals_caught() is true. Warnings
 * about the input, such as lines not understood, are given once even if it is read twice.
 */
static inline int source_read(struct source *source, const struct event **events)
{
	return source->ops->read(source, events);
}

/*
 * For a source whose info has a sampling. Returns 1, 0 at the end, or a negative errno. The stack
 * stays valid until the next call. A recording starts again after its end; its samples and its
 * events are read apart, but not in turns.
 */
static inline int source_read_sample(struct source *source, struct sample *ret)
{
	return source->ops->read_sample(source, ret);
}

/*
 * For the source of a watch. Returns 1, 0 at the end, or a negative errno. What *@ret points to lies
 * in @arena. A stream waits for its next spike, and drops its events.
 */
static inline int source_read_spike(struct source *source, struct arena *arena, struct spike *ret)
{
	return source->ops->read_spike(source, arena, ret);
}

/* Starts again from the first event. Not for a stream. */
static inline int source_rewind(struct source *source)
{
	return source->ops->rewind(source);
}

static inline void source_free(struct source *source)
{
	if (source)
		source->ops->free(source);
}

DEFINE_RELEASE(source_release, struct source *, source_free)

#endif
