// SPDX-License-Identifier: GPL-2.0-only
/* The text of another profiler as a source of samples. */
#include <inttypes.h>

#include "input/stacks/event_table.h"
#include "input/stacks/parser.h"
#include "input/text/formats.h"
#include "util/containers/intern.h"
#include "util/log.h"
#include "util/text/units.h"

/* A profile needs its counters before the first sample, so this much is searched for them. */
#define SURVEY_SIZE ((size_t)4 << 20)

struct stack_text {
	struct source source;
	struct stream *stream;
	const struct stack_dialect *dialect;
	struct margin margin;
	void *state; /* the dialect's */
	struct event_table events;
	bool has_ended, has_reported;
	uint64_t nr_samples, nr_in_kernel, nr_left_out;
	const char *left_out; /* the event of the first of those */
	struct stack_parser parser;
};

static struct stack_text *stack_text_of(struct source *source)
{
	return container_of(source, struct stack_text, source);
}

/* Parses the window from *@offset on. Returns 1 with a sample, or 0 when no line is left. */
static int parse_window(struct stack_text *text, size_t *offset)
{
	struct stack_parser *parser = &text->parser;

	for (;;) {
		uint64_t before = parser->number;
		size_t next = *offset;
		struct slice line;
		int result = margin_next_line(&text->margin, text->stream, &next, &parser->number,
					      &line);

		if (result <= 0)
			return result;
		result = text->dialect->line(parser, text->state, line);
		if (result == PARSE_SAMPLE_BEFORE)
			parser->number = before;
		else
			*offset = next;
		if (result != PARSE_MORE)
			return min(result, 1);
	}
}

static void restart(struct stack_text *text)
{
	struct sampling *sampling = &text->source.info.sampling;

	memset(text->state, 0, text->dialect->state_size);
	text->parser.number = text->parser.bad.count = 0;
	text->nr_samples = text->nr_in_kernel = text->nr_left_out = 0;
	sampling->nr_lost = sampling->nr_throttles = 0;
	text->has_ended = false;
}

static int note_event(struct stack_text *text)
{
	return event_table_add(&text->events, text->parser.event, text->parser.period_is_ns);
}

static int survey_events(struct stack_text *text)
{
	int result = stream_peek(text->stream, SURVEY_SIZE);
	size_t offset = 0;

	text->parser.is_surveying = true;
	while (!result && (result = parse_window(text, &offset)) > 0)
		result = note_event(text);
	if (!result)
		result = text->dialect->end(&text->parser, text->state);
	if (result > 0)
		result = note_event(text);
	text->parser.is_surveying = false;
	event_table_finish(&text->events, &text->source.info.sampling);
	restart(text);
	return result;
}

static int parse_next(struct stack_text *text)
{
	struct stream *stream = text->stream;

	while (!text->has_ended) {
		size_t offset = 0;
		ssize_t result = parse_window(text, &offset);

		stream_consume(stream, offset);
		if (result)
			return result;
		if (stream->ended) {
			text->has_ended = true;
			return text->dialect->end(&text->parser, text->state);
		}
		result = stream_fill(stream, STREAM_WAIT);
		if (result < 0)
			return result;
		text->source.bytes_done = stream->file_done;
	}
	return 0;
}

static int report(struct stack_text *text)
{
	const struct bad_lines *bad = &text->parser.bad;
	const char *name = text->stream->name;

	text->source.info.nr_unknown_lines = bad->count;
	if (!text->nr_samples && bad->count)
		return log_fail(-EBADMSG,
				"%s looks like %s, but has no sample; line %" PRIu64 " %s: %s\n"
				"use the text as the tool printed it",
				name, text->dialect->name, bad->first_number, bad->first_cause,
				bad->first.text);
	if (!text->nr_samples)
		return log_fail(-ENODATA, "%s looks like %s, but has no sample", name,
				text->dialect->name);
	if (text->has_reported)
		return 0;
	text->has_reported = true;
	bad_lines_report(&text->parser.bad);
	if (text->nr_left_out)
		log_warning("%s: %" PRIu64 " stack%s left out, the first of %s\n"
			    "inlay reads at most %d events, from those in the first %zu MiB",
			    name, text->nr_left_out, plural(text->nr_left_out), text->left_out,
			    MAX_COUNTERS, SURVEY_SIZE >> 20);
	if (!text->nr_in_kernel)
		log_warning(
			"%s has no kernel stack, and inlay shows all of user space as one frame",
			name);
	return 0;
}

static int stack_text_read_sample(struct source *source, struct sample *sample)
{
	struct stack_text *text = stack_text_of(source);
	int result;

	while ((result = parse_next(text)) > 0) {
		int counter = event_table_find(&text->events, text->parser.event);

		if (counter >= 0) {
			*sample = text->parser.sample;
			sample->counter = counter;
			text->nr_samples++;
			text->nr_in_kernel += sample->type == SAMPLE_KERNEL;
			return 1;
		}
		if (!text->nr_left_out++)
			text->left_out = text->parser.event;
	}
	return result ? result : report(text);
}

static int stack_text_read(struct source *source, const struct event **events)
{
	return 0;
}

static int stack_text_rewind(struct source *source)
{
	struct stack_text *text = stack_text_of(source);

	restart(text);
	return stream_rewind(&text->stream);
}

static void stack_text_free(struct source *source)
{
	struct stack_text *text = stack_text_of(source);

	stream_free(text->stream);
	event_table_clear(&text->events);
	parser_clear(&text->parser);
	trace_info_clear(&source->info);
	free(text->state);
	free(text);
}

/* Without a sample there is no counter, and reading on finds the reason. */
static int refuse(struct stack_text *text)
{
	struct sample sample;

	return stack_text_read_sample(&text->source, &sample) ?: -ENODATA;
}

int stack_text_open(struct stream *stream, const struct text_survey *survey,
		    const struct source_config *config, struct source **ret)
{
	static const struct source_ops ops = { .read = stack_text_read,
					       .read_sample = stack_text_read_sample,
					       .rewind = stack_text_rewind,
					       .free = stack_text_free };
	struct stack_text *text = calloc(1, sizeof(*text));
	int err;

	if (!text)
		return -ENOMEM;
	text->source.ops = &ops;
	text->source.info.content = TRACE_SAMPLES_ONLY;
	text->source.info.sampling.is_foreign = true;
	text->stream = stream;
	text->dialect = survey->stacks;
	text->margin = survey->margin;
	text->state = calloc(1, text->dialect->state_size);
	text->parser.info = &text->source.info;
	text->parser.bad = (struct bad_lines){ .name = stream->name, .strict = config->strict };
	text->parser.unknown_comm = intern("<...>");
	err = text->state && text->parser.unknown_comm ? survey_events(text) : -ENOMEM;
	if (!err && !text->events.count)
		err = refuse(text);
	if (err) {
		text->stream = NULL;
		stack_text_free(&text->source);
		return err;
	}
	*ret = &text->source;
	return 0;
}
