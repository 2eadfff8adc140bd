// SPDX-License-Identifier: GPL-2.0-only
/* A text trace as a source: reads lines as they come, and hands them to the decoder. */
#include <inttypes.h>

#include "input/text/columns.h"
#include "input/text/decoder.h"
#include "input/text/formats.h"
#include "input/text/lookahead.h"
#include "input/text/parse.h"
#include "util/log.h"

/* From the CPU column to the last newline that the two names in a banner can hold. */
#define MAX_BROKEN_LENGTH (2 * GRAPH_TASK_WIDTH + 4)

struct text_source {
	struct source source;
	struct text_decoder *decoder;
	struct wrapping wrapping;
	struct writer scratch;
	uint64_t origin; /* of the last call's prefix */
	bool noted_prefix, warned_of_origins, has_calls;
	int err; /* held back until the events before it are handed over */
	bool measured; /* the file has been searched for its deepest stack */
	struct text_context context;
};

static struct text_source *text_of(struct source *source)
{
	return container_of(source, struct text_source, source);
}

static bool may_end_in_a_name(const struct text_line *line, struct slice raw)
{
	return line->body.kind == LINE_DAMAGED && line->text.at == raw.at &&
	       (line->columns & COLUMN_CPU) && !(line->columns & COLUMN_DURATION) &&
	       raw.end - line->after_cpu.at < MAX_BROKEN_LENGTH;
}

/*
 * The kernel prints a newline in a task's name as it is. If the next lines make this one whole,
 * takes them too. Returns how many, or -EAGAIN if they have not come yet.
 */
static int mend_name(const struct text_context *context, size_t *offset, struct slice *raw,
		     struct text_line *line)
{
	struct text_line joined = *line;
	struct slice longer = *raw, next;
	size_t end = *offset;

	for (int count = 1; may_end_in_a_name(&joined, longer); count++) {
		int found = lines_next(context->stream, &end, context->number + 1 + count, &next);

		if (found < 0)
			return found;
		if (!found)
			return context->stream->ended ? 0 : -EAGAIN;
		longer.end = next.end;
		text_line_parse(text_strip_ends(longer), &joined);
		if (joined.body.kind <= LINE_BANNER && joined.task.exact) {
			*offset = end;
			*raw = longer;
			*line = joined;
			return count;
		}
	}
	return 0;
}

/* Spans are offsets, so only the start of the text has to move. */
static int keep_cleaned_line(struct text_source *text, size_t first)
{
	struct text_batch *batch = &text->context.batch;

	for (size_t i = first; i < batch->count; i++) {
		struct event_line *line = &batch->lines[i];

		if (!batch->events[i].line)
			continue;
		line->data = arena_copy(&batch->copies, line->data, line->len + 1);
		return line->data ? 0 : -ENOMEM;
	}
	return 0;
}

/* A prefix is a guess, and may be all that tells several traces apart. */
static void report_prefix(struct text_source *text, const struct text_line *line)
{
	const struct text_context *context = &text->context;
	uint64_t origin;

	if (slice_empty(line->prefix) || !line_is_frame(line) || text->warned_of_origins)
		return;
	if (!text->noted_prefix)
		log_note("%s:%" PRIu64 ": the trace's columns start after '%s'",
			 context->stream->name, context->number, lines_excerpt(line->prefix).text);
	text->noted_prefix = true;
	origin = prefix_origin(line->prefix);
	text->warned_of_origins = text->origin && origin && origin != text->origin;
	if (text->warned_of_origins)
		log_warning("%s:%" PRIu64 ": the prefix changes to '%s'\n"
			    "if the lines are of several traces, their stacks may be mixed up: "
			    "pick one with grep",
			    context->stream->name, context->number,
			    lines_excerpt(line->prefix).text);
	text->origin = origin;
}

/* Returns -EAGAIN if the window holds no whole line. */
static int read_line(struct text_source *text)
{
	struct text_context *context = &text->context;
	size_t offset = 0, first = context->batch.count;
	struct text_line line;
	struct slice raw;
	int result = lines_next(context->stream, &offset, context->number + 1, &raw);

	if (result <= 0)
		return result < 0 ? result : -EAGAIN;
	text->scratch.len = 0;
	result = text_unwrap_parse(raw, &text->wrapping, &text->scratch, &line);
	if (!result)
		result = mend_name(context, &offset, &raw, &line);
	if (result < 0)
		return result;
	stream_consume(context->stream, offset);
	context->number += 1 + result;
	report_prefix(text, &line);
	result = text_decode(text->decoder, raw, &line);
	if (text->scratch.len && keep_cleaned_line(text, first))
		return -ENOMEM;
	return result;
}

static int read_window(struct text_source *text)
{
	const struct text_batch *batch = &text->context.batch;
	int err = 0;

	while (!err && !batch_is_full(batch)) {
		err = text_decode_familiar(text->decoder);
		if (!err && !batch_is_full(batch))
			err = read_line(text);
	}
	return err == -EAGAIN ? 0 : err;
}

/* The window may move only while the batch is empty: its lines lie there. */
static int fill_batch(struct text_source *text)
{
	struct text_context *context = &text->context;
	struct text_batch *batch = &context->batch;

	for (;;) {
		ssize_t result = read_window(text);

		if (result || batch->count || context->stream->ended)
			return result;
		result = stream_fill(context->stream, EVENT_IDLE_MS);
		if (result == -EAGAIN) {
			batch->events[batch->count++] = (struct event){ .type = EVENT_IDLE,
									.place = context->number };
			return 0;
		}
		if (result < 0)
			return result;
	}
}

static void update_info(struct text_source *text)
{
	const struct text_batch *batch = &text->context.batch;
	struct trace_info *info = &text->source.info;

	for (size_t i = 0;
	     i < batch->count && (!text->has_calls || info->content & TRACE_EXITS_ONLY); i++) {
		const struct event *event = &batch->events[i];

		/* A pipe may have shown only exits by the time the survey had to end. */
		if (event->type == EVENT_ENTRY || event->type == EVENT_LEAF)
			info->content &= ~TRACE_EXITS_ONLY;
		/* A bare closing brace is no call. */
		text->has_calls |= event->type <= EVENT_LEAF && event->func;
	}
	if (info->content & TRACE_HAS_SITES)
		info->call_sites = CALL_SITES_RETADDR;
	info->nr_unknown_lines = text->context.bad.count;
	text->source.bytes_done = text->context.stream->file_done;
}

/* A line that may be at the kernel's depth limit is not, if any later one is deeper. */
static int measure_depth(struct text_source *text)
{
	const struct text_context *context = &text->context;
	const struct text_batch *batch = &context->batch;

	if (text->measured || !batch->keep_lines || !context->stream->is_file ||
	    context->info->content & TRACE_ANNOTATED)
		return 0;
	for (size_t i = 0; i < batch->count && !text->measured; i++)
		text->measured = batch->events[i].depth + 1 >= MIN_KERNEL_FRAMES;
	if (!text->measured)
		return 0;
	return lookahead_most_frames(context->stream, &context->survey.wrapping,
				     &context->info->most_frames);
}

static int text_read(struct source *source, const struct event **events)
{
	struct text_source *text = text_of(source);
	struct text_batch *batch = &text->context.batch;

	batch->count = 0;
	arena_clear(&batch->copies);
	if (!text->err)
		text->err = fill_batch(text);
	if (!text->err)
		text->err = measure_depth(text);
	if (text->err == -ENOMEM)
		return text->err;
	update_info(text);
	if (!batch->count && !text->err && !text->has_calls)
		text->err = bad_lines_refuse(&text->context.bad);
	if (!batch->count && !text->err)
		bad_lines_report(&text->context.bad);
	*events = batch->events;
	return batch->count ? (int)batch->count : text->err;
}

static int text_rewind(struct source *source)
{
	struct text_source *text = text_of(source);

	text_decoder_free(text->decoder);
	text->decoder = text_decoder_new(&text->context);
	text->err = 0;
	text->wrapping = text->context.survey.wrapping;
	text->origin = 0;
	text->context.number = 0;
	text->context.bad.count = 0;
	/* What the first pass has learnt must not make the second one differ. */
	source->info.content = text->context.survey.content;
	return text->decoder ? stream_rewind(&text->context.stream) : -ENOMEM;
}

static void text_free(struct source *source)
{
	struct text_source *text = text_of(source);

	text_decoder_free(text->decoder);
	stream_free(text->context.stream);
	arena_clear(&text->context.batch.copies);
	writer_clear(&text->scratch);
	trace_info_clear(&source->info);
	free(text);
}

struct source *text_source_new(struct stream *stream, const struct text_survey *survey,
			       const struct source_config *config)
{
	static const struct source_ops ops = { text_read, text_rewind, text_free };
	struct text_source *text __cleanup(memory_release) = calloc(1, sizeof(*text));

	if (!text)
		return NULL;
	text->source.ops = &ops;
	text->source.info.content = survey->content;
	text->source.info.release = survey->release;
	text->source.info.nr_cpus = survey->nr_cpus;
	text->wrapping = survey->wrapping;
	text->context.stream = stream;
	text->context.survey = *survey;
	text->context.info = &text->source.info;
	text->context.bad = (struct bad_lines){ .name = stream->name, .strict = config->strict };
	text->context.batch.keep_lines = config->keep_lines;
	text->decoder = text_decoder_new(&text->context);
	if (!text->decoder)
		return NULL;
	if (survey->flat && (survey->content & TRACE_EXITS_ONLY))
		log_warning(
			"%s: the indentation is lost, and without entries nothing tells how calls nest",
			stream->name);
	else if (survey->flat)
		log_note("%s: the indentation is lost, so only the braces tell how calls nest",
			 stream->name);
	update_info(text);
	return &take(text)->source;
}
