// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/lookahead.h"

#include "trace/info.h"
#include "trace/limits.h"
#include "util/log.h"

/* With all that may be wrapped around it. */
#define MAX_BANNER_LENGTH 1024

struct text_lookahead {
	struct stream *stream;
	struct wrapping wrapping;
	struct writer scratch;
	struct {
		bool found;
		struct task_id task;
	} cpus[MAX_CPUS];
};

int lookahead_new(const struct stream *file, const struct wrapping *wrapping,
		  struct text_lookahead **ret)
{
	struct text_lookahead *lookahead __cleanup(memory_release) = calloc(1, sizeof(*lookahead));
	int err = lookahead ? stream_reopen(file, &lookahead->stream) : -ENOMEM;

	if (err)
		return err;
	lookahead->wrapping = *wrapping;
	*ret = take(lookahead);
	return 0;
}

void lookahead_free(struct text_lookahead *lookahead)
{
	if (!lookahead)
		return;
	stream_free(lookahead->stream);
	writer_clear(&lookahead->scratch);
	free(lookahead);
}

/* Whether a marker that began in @before is still open, and so forges what follows. */
static bool in_marker(struct slice before)
{
	const char *star;

	if (slice_len(before) > MAX_MARKER_LENGTH)
		before.at = before.end - MAX_MARKER_LENGTH;
	while ((star = memrchr(before.at, '*', slice_len(before)))) {
		if (star[1] == '/')
			return false;
		if (star - before.at >= 2 && !memcmp(star - 2, " /* ", 4))
			return true;
		before.end = star;
	}
	return false;
}

static int examine(struct text_lookahead *lookahead, const char *window, struct slice text)
{
	struct text_line line;
	int err;

	if (slice_len(text) > MAX_BANNER_LENGTH)
		return 0;
	err = text_unwrap_parse(text, &lookahead->wrapping, &lookahead->scratch, &line);
	if (err || line.body.kind != LINE_BANNER || line.cpu >= MAX_CPUS ||
	    lookahead->cpus[line.cpu].found || in_marker((struct slice){ window, text.at }))
		return err;
	lookahead->cpus[line.cpu].found = true;
	return text_refs_task(&line.task, &lookahead->cpus[line.cpu].task);
}

/* Other lines seldom hold a '>', so memchr() passes over them at the speed of memory. */
static int search(struct text_lookahead *lookahead, struct slice text)
{
	const char *arrow = text.at;

	while ((arrow = memchr(arrow, '>', text.end - arrow))) {
		const char *before, *after;
		int err;

		if (arrow == text.at || arrow[-1] != '=') {
			arrow++;
			continue;
		}
		before = memrchr(text.at, '\n', arrow - text.at);
		after = memchr(arrow, '\n', text.end - arrow) ?: text.end;
		err = examine(lookahead, text.at,
			      (struct slice){ before ? before + 1 : text.at, after });
		if (err)
			return err;
		arrow = after;
	}
	return 0;
}

/* Takes the next whole lines, which stay valid until the next call. */
static int next_lines(struct text_lookahead *lookahead, struct slice *ret)
{
	struct stream *stream = lookahead->stream;
	ssize_t got = stream_fill(stream, STREAM_WAIT);
	struct slice text = { stream->data, stream->data + stream->len };

	if (got < 0)
		return got;
	if (got && stream->len <= MAX_LINE_LENGTH)
		text.end = memrchr(text.at, '\n', stream->len) ?: text.at;
	stream_consume(stream, slice_len(text));
	*ret = text;
	return 0;
}

int lookahead_first_task(struct text_lookahead *lookahead, unsigned int cpu, struct task_id *ret)
{
	const struct stream *stream = lookahead->stream;

	while (!lookahead->cpus[cpu].found && (!stream->ended || stream->len)) {
		struct slice text;
		int err = next_lines(lookahead, &text);

		if (!err)
			err = search(lookahead, text);
		if (err)
			return err;
	}
	if (lookahead->cpus[cpu].found)
		*ret = lookahead->cpus[cpu].task;
	return 0;
}

static int measure_lines(struct text_lookahead *lookahead, struct slice text, int *most)
{
	for (const char *at = text.at, *end; at < text.end; at = end + 1) {
		struct text_line line;
		int err;

		end = memchr(at, '\n', text.end - at) ?: text.end;
		if (end - at < 2 * max(*most, MIN_KERNEL_FRAMES))
			continue;
		lookahead->scratch.len = 0;
		err = text_unwrap_parse((struct slice){ at, end }, &lookahead->wrapping,
					&lookahead->scratch, &line);
		if (err)
			return err;
		if (line_is_call(&line) && line.depth >= max(*most, MIN_KERNEL_FRAMES) &&
		    line.depth < MAX_STACK_DEPTH && !in_marker((struct slice){ text.at, at }))
			*most = line.depth + 1;
	}
	return 0;
}

int lookahead_most_frames(const struct stream *file, const struct wrapping *wrapping, int *ret)
{
	struct text_lookahead *lookahead = NULL;
	int most = 0, err = lookahead_new(file, wrapping, &lookahead);

	while (!err && (!lookahead->stream->ended || lookahead->stream->len)) {
		struct slice text;

		err = next_lines(lookahead, &text);
		if (!err)
			err = measure_lines(lookahead, text, &most);
	}
	lookahead_free(lookahead);
	if (!err)
		*ret = most;
	return err;
}
