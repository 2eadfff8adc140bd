// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/folded.h"

#include <inttypes.h>

#include "input/lines.h"
#include "input/stacks/folded_line.h"
#include "input/text/formats.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/containers/memo.h"
#include "util/log.h"

struct folded_source {
	struct source source;
	struct stream *stream;
	struct bad_lines bad;
	bool noted_hash;
	struct memo known; /* a frame's text to its struct folded_frame */

	/* The last stack, whose start the next one mostly repeats. */
	struct folded_stack stack;
	struct writer text;
	struct folded_frame *frames;
	uint32_t *ends; /* where each frame ends in the text */
	size_t frames_capacity, ends_capacity;
};

static struct folded_source *folded_of(struct source *source)
{
	return container_of(source, struct folded_source, source);
}

static int learn_frame(struct folded_source *folded, struct slice text, struct folded_frame *ret)
{
	struct folded_frame frame = {}, *known;
	size_t len = slice_len(text);
	const char *name;

	if (len > strlen("_[k]") && !memcmp(text.end - 4, "_[", 2) && text.end[-1] == ']' &&
	    is_one_of(text.end[-2], "ijkuw")) {
		frame.mark = (unsigned char)text.end[-2];
		len -= strlen("_[k]");
	}
	name = intern_bytes(text.at, len);
	frame.function = name ? function_named(name) : NULL;
	known = frame.function ?
			memo_add(&folded->known, text.at, slice_len(text), sizeof(*known)) :
			NULL;
	if (!known)
		return -ENOMEM;
	*ret = *known = frame;
	return 0;
}

static int add_frame(struct folded_source *folded, struct slice text, const char *line)
{
	size_t index = folded->stack.nr_frames++;
	const struct folded_frame *known = memo_get(&folded->known, text.at, slice_len(text),
						    sizeof(*known));

	if (array_reserve(&folded->ends, &folded->ends_capacity, index + 1) ||
	    array_reserve(&folded->frames, &folded->frames_capacity, index + 1))
		return -ENOMEM;
	folded->ends[index] = text.end - line;
	if (!known)
		return learn_frame(folded, text, &folded->frames[index]);
	folded->frames[index] = *known;
	return 0;
}

/* The semicolon in Rust's array type "[T; 4]" separates nothing. */
static const char *find_frame_end(struct slice text)
{
	const char *from = text.at, *end;

	while ((end = memchr(from, ';', text.end - from))) {
		if (end + 1 == text.end || end[1] != ' ' || !memchr(from, '[', end - from))
			return end;
		from = end + 1;
	}
	return text.end;
}

static size_t common_length(const char *a, const char *b, size_t len)
{
	size_t same = 0;

	while (same + 16 <= len && !memcmp(a + same, b + same, 16))
		same += 16;
	while (same < len && a[same] == b[same])
		same++;
	return same;
}

static int split_frames(struct folded_source *folded, struct slice text)
{
	struct folded_stack *stack = &folded->stack;
	size_t same = common_length(folded->text.data, text.at,
				    min(folded->text.len, slice_len(text)));
	struct slice rest = text;

	/* The byte after a semicolon has a say in whether it ends a frame. */
	while (stack->nr_frames && folded->ends[stack->nr_frames - 1] + 2 > same)
		stack->nr_frames--;
	stack->nr_shared = stack->nr_frames;
	if (stack->nr_shared)
		rest.at += folded->ends[stack->nr_shared - 1] + 1;
	while (!slice_empty(rest)) {
		struct slice frame = { rest.at, find_frame_end(rest) };
		int err = slice_empty(frame) ? 0 : add_frame(folded, frame, text.at);

		if (err)
			return err;
		rest.at = frame.end + (frame.end != rest.end);
	}
	folded->text.len = same;
	writer_bytes(&folded->text, text.at + same, slice_len(text) - same);
	stack->frames = folded->frames;
	return folded->text.err;
}

static bool has_frame(struct slice text)
{
	while (scan_word(&text, ";"))
		;
	return !slice_empty(text);
}

/* A stack that was commented out and that of a task named "# x" look the same. */
static bool is_comment(struct folded_source *folded, struct slice text)
{
	if (!slice_starts(text, "# ") && !slice_is(text, "#"))
		return false;
	if (!folded_is_task_stack(text))
		return true;
	if (!folded->noted_hash)
		log_note("%s:%" PRIu64 ": read as the stack of a task whose name starts with '# '; "
			 "if it is a comment, remove it",
			 folded->stream->name, folded->stack.line);
	folded->noted_hash = true;
	return false;
}

/* Returns 1 if the line is a stack, or 0. */
static int parse_line(struct folded_source *folded, struct slice line)
{
	struct folded_stack *stack = &folded->stack;
	struct slice text = text_strip_ends(line);

	line = text;
	scan_spaces(&text);
	if (slice_empty(text) || is_comment(folded, text))
		return 0;
	if (!folded_strip_count(&text, &stack->count))
		return bad_lines_add(&folded->bad, stack->line, line, "does not end in a count");
	if (stack->has_before && !folded_strip_count(&text, &stack->before))
		return bad_lines_add(&folded->bad, stack->line, line,
				     "has one count, where the others have two");
	if (!has_frame(text))
		return bad_lines_add(&folded->bad, stack->line, line, "has no frame");
	if (memchr(text.at, '\0', slice_len(text)))
		return bad_lines_add(&folded->bad, stack->line, line, "holds a zero byte");
	return split_frames(folded, text) ? -ENOMEM : 1;
}

int folded_read(struct source *source, int (*visit)(const struct folded_stack *stack, void *data),
		void *data)
{
	struct folded_source *folded = folded_of(source);
	struct stream *stream = folded->stream;

	while (stream->len || !stream->ended) {
		uint64_t nr_bad = folded->bad.count;
		struct slice line;
		size_t offset = 0;
		ssize_t result = lines_next(stream, &offset, folded->stack.line + 1, &line);

		if (result > 0) {
			stream_consume(stream, offset);
			folded->stack.line++;
			result = parse_line(folded, line);
			folded->stack.lacks_newline = line.end == stream->data;
			source->info.is_cut = folded->bad.count > nr_bad &&
					      line.end == stream->data;
			if (result > 0)
				result = visit(&folded->stack, data);
		} else if (!result) {
			result = stream_fill(stream, STREAM_WAIT);
			source->bytes_done = stream->file_done;
		}
		if (result < 0)
			return result;
	}
	source->info.nr_unknown_lines = folded->bad.count;
	bad_lines_report(&folded->bad);
	return 0;
}

static int folded_read_events(struct source *source, const struct event **events)
{
	return 0;
}

static int folded_rewind(struct source *source)
{
	struct folded_source *folded = folded_of(source);

	folded->stack = (struct folded_stack){ .has_before = folded->stack.has_before };
	folded->bad.count = 0;
	return stream_rewind(&folded->stream);
}

static void folded_free(struct source *source)
{
	struct folded_source *folded = folded_of(source);

	stream_free(folded->stream);
	memo_clear(&folded->known);
	writer_clear(&folded->text);
	free(folded->frames);
	free(folded->ends);
	trace_info_clear(&source->info);
	free(folded);
}

struct source *folded_source_new(struct stream *stream, const struct text_survey *survey,
				 const struct source_config *config)
{
	static const struct source_ops ops = { folded_read_events, folded_rewind, folded_free };
	struct folded_source *folded = malloc(sizeof(*folded));

	if (!folded)
		return NULL;
	*folded = (struct folded_source){
		.source.ops = &ops,
		.stream = stream,
		.bad = { .name = stream->name, .strict = config->strict },
		.stack.has_before = survey->two_counts,
	};
	return &folded->source;
}
