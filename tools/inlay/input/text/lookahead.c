// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/lookahead.h"

#include "input/text/unwrap.h"
#include "trace/limits.h"
#include "util/log.h"

/* With all that may be wrapped around it. */
#define MAX_BANNER_LENGTH 1024

struct lookahead {
	struct stream *stream;
	struct writer scratch;
	struct {
		bool found;
		struct task_id task;
	} cpus[MAX_CPUS];
};

int lookahead_new(const struct stream *file, struct lookahead **ret)
{
	struct lookahead *lookahead __cleanup(memory_release) = calloc(1, sizeof(*lookahead));
	int err = lookahead ? stream_reopen(file, &lookahead->stream) : -ENOMEM;

	if (!err)
		*ret = take(lookahead);
	return err;
}

void lookahead_free(struct lookahead *lookahead)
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

static int examine(struct lookahead *lookahead, const char *window, struct slice text)
{
	struct text_line line;
	int err;

	if (slice_len(text) > MAX_BANNER_LENGTH)
		return 0;
	err = text_unwrap_parse(text, TABS_DEFAULT, &lookahead->scratch, &line);
	if (err || line.body.kind != LINE_BANNER || line.cpu >= MAX_CPUS ||
	    lookahead->cpus[line.cpu].found || in_marker((struct slice){ window, text.at }))
		return err;
	lookahead->cpus[line.cpu].found = true;
	return text_refs_task(&line.task, &lookahead->cpus[line.cpu].task);
}

/* Other lines seldom hold a '>', so memchr() passes over them at the speed of memory. */
static int search(struct lookahead *lookahead, struct slice text)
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

static int advance(struct lookahead *lookahead)
{
	struct stream *stream = lookahead->stream;
	ssize_t got = stream_fill(stream, STREAM_WAIT);
	struct slice text = { stream->data, stream->data + stream->len };

	if (got < 0)
		return got;
	if (got && stream->len <= MAX_LINE_LENGTH)
		text.end = memrchr(text.at, '\n', stream->len) ?: text.at;
	stream_consume(stream, slice_len(text));
	return search(lookahead, text);
}

int lookahead_first_task(struct lookahead *lookahead, unsigned int cpu, struct task_id *ret)
{
	const struct stream *stream = lookahead->stream;

	while (!lookahead->cpus[cpu].found && (!stream->ended || stream->len)) {
		int err = advance(lookahead);

		if (err)
			return err;
	}
	if (lookahead->cpus[cpu].found)
		*ret = lookahead->cpus[cpu].task;
	return 0;
}
