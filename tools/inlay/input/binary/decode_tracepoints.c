// SPDX-License-Identifier: GPL-2.0-only
/* Markers and trace events: which of them are passed on, and how they are read and printed. */
#include "input/binary/decoder.h"

#include <errno.h>
#include <fnmatch.h>

#include "format/ringbuf/event_filter.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/log.h"
#include "util/text/prefix.h"

/* A record is passed on if it meets any of the conditions of its kind. */
struct condition {
	const struct event_filter *filter; /* NULL lets every record through */
	struct condition *next;
};

struct decoded_tracepoint {
	struct tracepoint tracepoint;
	struct raw_decoder *decoder;
	const struct format_file *format; /* NULL if the recording has none */
	struct condition *conditions;
};

static struct raw_record record_of(const struct event *event)
{
	const struct decoded_tracepoint *known =
		container_of(event->tracepoint, struct decoded_tracepoint, tracepoint);

	return (struct raw_record){ event->data, event->data_size,
				    known->decoder->recording->layout.big_endian };
}

static void print_tracepoint(struct writer *out, const struct event *event)
{
	struct raw_decoder *decoder =
		container_of(event->tracepoint, struct decoded_tracepoint, tracepoint)->decoder;
	struct raw_record record = record_of(event);

	record_print(&decoder->printer, decoder->recording, &record, out);
	out->len -= out->len && out->data[out->len - 1] == '\n';
}

static bool read_number(const struct event *event, const char *name, uint64_t *ret)
{
	const struct format_file *format =
		container_of(event->tracepoint, struct decoded_tracepoint, tracepoint)->format;
	struct raw_record record = record_of(event);
	struct field field;

	return format && record_find_field(format->text, name, &field) &&
	       field_number(&field, &record, ret);
}

static int add_condition(struct decoded_tracepoint *known, const char *filter)
{
	struct arena *arena = &known->decoder->recording->arena;
	struct condition *condition = arena_alloc(arena, sizeof(*condition));

	if (!condition)
		return -ENOMEM;
	condition->next = known->conditions;
	known->conditions = condition;
	return filter ? event_filter_parse(filter, known->format, arena, &condition->filter) : 0;
}

/* What inlay turns on for its own use. */
static bool is_bookkeeping(const struct recording *recording, const char *system)
{
	return recording->own && (strcmp(system, "sched") == 0 || strcmp(system, "task") == 0 ||
				  strcmp(system, "module") == 0);
}

/* Follows the line of FACT_EVENTS that starts with @name. */
static int choose_as_recorded(struct decoded_tracepoint *known, const char *name)
{
	static const char unapplied[] = " where ";
	const struct recording *recording = known->decoder->recording;
	const char *line = trace_info_fact(recording->info, FACT_EVENTS), *filter;
	size_t len = strlen(name);

	while (line && !(starts_with(line, name) && strchr(" \n", line[len]))) {
		line = strchr(line, '\n');
		line = line ? line + 1 : NULL;
	}
	if (!line && is_bookkeeping(recording, known->format->system))
		return 0;
	known->tracepoint.asked = line;
	if (!line || !starts_with(line + len, unapplied))
		return add_condition(known, NULL);
	line += len + strlen(unapplied);
	filter = intern_bytes(line, strcspn(line, "\n"));
	return filter ? add_condition(known, filter) : -ENOMEM;
}

/* "SYSTEM:NAME", or NULL if out of memory. */
static const char *full_name(const struct format_file *format)
{
	return intern_printf("%s:%s", format->system, format->name);
}

static int choose_records(struct decoded_tracepoint *known)
{
	const struct event_choices *choices = known->decoder->choices;
	const char *name;
	int err = 0;

	if (!known->format || strcmp(known->format->system, "ftrace") == 0)
		return add_condition(known, NULL);
	name = full_name(known->format);
	if (!name)
		return -ENOMEM;
	if (!choices || !choices->count)
		return choose_as_recorded(known, name);
	known->tracepoint.asked = true;
	for (size_t i = 0; !err && i < choices->count; i++) {
		if (fnmatch(choices->items[i].pattern, name, 0) == 0)
			err = add_condition(known, choices->items[i].filter);
	}
	return err;
}

static int learn_tracepoint(struct raw_decoder *decoder, uint16_t id,
			    struct decoded_tracepoint **ret)
{
	const struct format_file *format = record_formats_find(&decoder->recording->formats, id);
	struct decoded_tracepoint *known = arena_alloc(&decoder->recording->arena, sizeof(*known));

	if (!known || map_put(&decoder->tracepoints, id, 0, known))
		return -ENOMEM;
	*known = (struct decoded_tracepoint){
		.tracepoint = { .system = format ? format->system : NULL,
				.name = format ? format->name : NULL,
				.print = print_tracepoint,
				.number = read_number },
		.decoder = decoder,
		.format = format,
	};
	*ret = known;
	return choose_records(known);
}

static int check_choice(struct raw_decoder *decoder, const char *pattern)
{
	const struct record_formats *formats = &decoder->recording->formats;
	bool found = false;

	for (size_t i = 0; i < formats->nr_files; i++) {
		const char *name = full_name(&formats->files[i]);
		struct decoded_tracepoint *known;
		int err;

		if (!name)
			return -ENOMEM;
		if (fnmatch(pattern, name, 0) != 0)
			continue;
		found = true;
		err = learn_tracepoint(decoder, formats->files[i].id, &known);
		if (err)
			return err;
	}
	if (!found)
		return log_fail(-ENOENT, "%s has no event %s\ngive -e to inlay record as well",
				decoder->recording->info->name, pattern);
	return 0;
}

int raw_decoder_choose(struct raw_decoder *decoder, const struct event_choices *choices)
{
	int err = 0;

	decoder->choices = choices;
	for (size_t i = 0; !err && choices && i < choices->count; i++)
		err = check_choice(decoder, choices->items[i].pattern);
	return err;
}

static bool is_chosen(const struct decoded_tracepoint *known, const struct lane *lane,
		      const struct raw_record *record, const struct traced_task *task)
{
	for (const struct condition *condition = known->conditions; condition;
	     condition = condition->next) {
		if (!condition->filter ||
		    event_filter_passes(condition->filter, record, lane->cpu, task->comm))
			return true;
	}
	return false;
}

/* The lane's page may go before the batch is read, so the event gets a copy, and ends the batch. */
int decode_tracepoint(struct raw_decoder *decoder, const struct lane *lane,
		      const struct raw_record *record)
{
	uint16_t id = load16(record->data, record->big_endian);
	struct decoded_tracepoint *known = map_get(&decoder->tracepoints, id, 0);
	const struct traced_task *task = decoder->cpus[lane->cpu].task;
	int err = known ? 0 : learn_tracepoint(decoder, id, &known);
	const char *bytes = (const char *)record->data;
	struct writer *copy = &decoder->copy;
	size_t len = record->size;
	struct event *event;

	if (err || !is_chosen(known, lane, record, task))
		return err;
	if (record->kind == RECORD_MARKER)
		len = record_string(record, FIELD_TEXT, &bytes);
	copy->len = 0;
	writer_bytes(copy, bytes, len);
	if (!writer_string(copy))
		return -ENOMEM;

	event = raw_decoder_emit(decoder, lane,
				 record->kind == RECORD_MARKER ? EVENT_COMMENT : EVENT_TRACEPOINT,
				 task);
	event->depth = min(task->depth, (int16_t)(MAX_STACK_DEPTH - 1));
	raw_decoder_set_context(event, lane);
	if (record->kind == RECORD_MARKER) {
		decoder->line = (struct event_line){ copy->data,
						     len - (len && bytes[len - 1] == '\n') };
		event->line = &decoder->line;
	} else {
		event->tracepoint = &known->tracepoint;
		event->data = copy->data;
		event->data_size = len;
	}
	decoder->limit = 0;
	return 0;
}
