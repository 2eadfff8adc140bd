// SPDX-License-Identifier: GPL-2.0-only
#include "input/binary/decoder.h"

#include <inttypes.h>

#include "input/binary/pairing.h"
#include "util/containers/array.h"
#include "util/log.h"

static const struct traced_task no_task = { .pid = PID_UNKNOWN };

/*
 * The path of a call is compiled twice. With "usual" true, the byte order and the width of fields
 * are constants: see struct record_formats.
 */
#define SPECIALIZED static inline __attribute__((always_inline))

SPECIALIZED bool is_big_endian(const struct lane *lane, bool usual)
{
	return !usual && lane->big_endian;
}

SPECIALIZED struct raw_record record_of(const struct record_formats *formats,
					const struct lane *lane, enum record_kind kind, bool usual)
{
	return (struct raw_record){ lane->record, lane->size, is_big_endian(lane, usual),
				    formats->layouts[kind].fields };
}

SPECIALIZED enum record_kind kind_of(const struct record_formats *formats, const struct lane *lane,
				     bool usual)
{
	return formats->kinds[load16(lane->record, is_big_endian(lane, usual))];
}

SPECIALIZED int32_t pid_of(const struct lane *lane, bool usual)
{
	return load32(lane->record + COMMON_PID_OFFSET, is_big_endian(lane, usual));
}

/* For a field that the record has. */
SPECIALIZED uint64_t word_of(const struct raw_record *record, enum field_role role, bool usual)
{
	return usual ? load64(record->data + record->fields[role].offset, false) :
		       record_uint(record, role);
}

SPECIALIZED int32_t depth_of(const struct raw_record *record, bool usual)
{
	return usual ? load32(record->data + record->fields[FIELD_DEPTH].offset, false) :
		       record_uint(record, FIELD_DEPTH);
}

static inline void set_context(struct event *event, const struct lane *lane)
{
	uint8_t flags = lane->record[COMMON_FLAGS_OFFSET];

	event->cpu_state = flags | lane->record[COMMON_PREEMPT_OFFSET] << 8;
	event->flags |= (flags & (COMMON_FLAG_HARDIRQ | COMMON_FLAG_NMI) ? EVENT_HARDIRQ : 0) |
			(flags & COMMON_FLAG_SOFTIRQ ? EVENT_SOFTIRQ : 0);
}

SPECIALIZED void set_outcome(struct event *event, const struct raw_record *exit, bool usual)
{
	if (usual || (record_has(exit, FIELD_CALLTIME) && record_has(exit, FIELD_RETTIME))) {
		int64_t duration = word_of(exit, FIELD_RETTIME, usual) -
				   word_of(exit, FIELD_CALLTIME, usual);

		/* The two times can come from the clocks of different CPUs. */
		event->duration_ns = max(duration, (int64_t)0);
		event->flags |= EVENT_HAS_DURATION;
	}
	if (record_has(exit, FIELD_RETVAL)) {
		event->retval = word_of(exit, FIELD_RETVAL, usual);
		event->flags |= EVENT_HAS_RETVAL;
	}
}

static void set_args(struct raw_decoder *decoder, struct event *event, enum record_kind kind,
		     const struct raw_record *record)
{
	const struct record_formats *formats = &decoder->recording->formats;
	uint64_t *args = decoder->args[event - decoder->events];

	event->nr_args = record_nr_args(formats, kind, record->size);
	event->args = event->nr_args ? args : NULL;
	for (unsigned int i = 0; i < event->nr_args; i++)
		args[i] = load_uint(record->data + record->fields[FIELD_ARGS].offset +
					    i * formats->long_size,
				    formats->long_size, record->big_endian);
}

static struct site_record site_record_of(struct raw_decoder *decoder, const struct lane *lane,
					 const struct raw_record *record)
{
	struct decoded_cpu *cpu = &decoder->cpus[lane->cpu];

	if (!cpu->stretch)
		cpu->stretch = ++decoder->nr_stretches;
	return (struct site_record){ record_uint(record, FIELD_FUNC), lane->time, cpu->stretch,
				     record_uint(record, FIELD_RETADDR) };
}

SPECIALIZED int set_site(struct raw_decoder *decoder, const struct lane *lane, struct event *event,
			 const struct traced_task *task, const struct raw_record *record,
			 bool usual)
{
	uint64_t retaddr = 0;

	if (decoder->call_sites == CALL_SITES_RETADDR && record_has(record, FIELD_RETADDR)) {
		retaddr = word_of(record, FIELD_RETADDR, usual);
	} else if (decoder->call_sites == CALL_SITES_FUNCTION) {
		struct site_record entry = site_record_of(decoder, lane, record);

		retaddr = pairing_take(task->pending, lane->record[COMMON_FLAGS_OFFSET], &entry);
	}
	if (!retaddr)
		return 0;
	event->site = kallsyms_site(&decoder->recording->names, retaddr);
	if (event->site != &kallsyms_tail_call)
		return event->site ? 0 : -ENOMEM;
	event->site = NULL;
	event->flags |= EVENT_TAIL_CALL;
	return 0;
}

/* Makes a leaf of @entry if the lane is now at its exit. */
SPECIALIZED void join_exit(const struct record_formats *formats, struct lane *lane,
			   struct event *entry, uint64_t func, bool usual)
{
	struct raw_record exit = record_of(formats, lane, RECORD_EXIT, usual);

	if (lane->item != LANE_RECORD || kind_of(formats, lane, usual) != RECORD_EXIT ||
	    lane->size < formats->layouts[RECORD_EXIT].min_size ||
	    pid_of(lane, usual) != entry->pid || word_of(&exit, FIELD_FUNC, usual) != func ||
	    depth_of(&exit, usual) != entry->depth)
		return;
	entry->type = EVENT_LEAF;
	set_outcome(entry, &exit, usual);
	lane_step(lane, is_big_endian(lane, usual));
}

static int refuse_depth(const struct raw_decoder *decoder, struct lane *lane, int32_t depth)
{
	/* Old kernels record the calls that set_graph_notrace hides at a depth below zero. */
	if (depth < 0) {
		lane_step(lane, lane->big_endian);
		return 0;
	}
	return log_fail(-E2BIG,
			"%s: at offset %" PRIu64 ": a depth of %d is past the limit of %d levels",
			decoder->recording->info->name, lane->place, depth, MAX_STACK_DEPTH);
}

SPECIALIZED int decode_call(struct raw_decoder *decoder, struct lane *lane, enum record_kind kind,
			    struct traced_task *task, bool usual)
{
	struct recording *recording = decoder->recording;
	struct raw_record record = record_of(&recording->formats, lane, kind, usual);
	uint64_t func = word_of(&record, FIELD_FUNC, usual);
	int32_t depth = depth_of(&record, usual);
	struct event *event;

	if (unlikely((uint32_t)depth >= MAX_STACK_DEPTH))
		return refuse_depth(decoder, lane, depth);
	event = raw_decoder_emit(decoder, lane, kind == RECORD_EXIT ? EVENT_EXIT : EVENT_ENTRY,
				 task);
	event->depth = depth;
	event->func = kallsyms_func(&recording->names, func);
	if (unlikely(!event->func))
		return -ENOMEM;
	set_context(event, lane);

	if (kind == RECORD_EXIT) {
		set_outcome(event, &record, usual);
		lane_step(lane, is_big_endian(lane, usual));
	} else {
		if (unlikely(set_site(decoder, lane, event, task, &record, usual)))
			return -ENOMEM;
		if (decoder->keep_lines)
			set_args(decoder, event, kind, &record);
		lane_step(lane, is_big_endian(lane, usual));
		join_exit(&recording->formats, lane, event, func, usual);
	}
	task->depth = depth + (event->type == EVENT_ENTRY);
	return 0;
}

struct decoded_tracepoint {
	struct tracepoint tracepoint;
	struct raw_decoder *decoder;
};

static void print_tracepoint(struct writer *out, const struct event *event)
{
	struct raw_decoder *decoder =
		container_of(event->tracepoint, struct decoded_tracepoint, tracepoint)->decoder;
	struct raw_record record = { event->data, event->data_size,
				     decoder->recording->formats.big_endian };

	record_print(&decoder->printer, decoder->recording, &record, out);
	out->len -= out->len && out->data[out->len - 1] == '\n';
}

/* NULL if out of memory. */
static const struct tracepoint *tracepoint_of(struct raw_decoder *decoder, uint16_t id)
{
	struct decoded_tracepoint *known = map_get(&decoder->tracepoints, id, 0);
	const struct format_file *format;

	if (known)
		return &known->tracepoint;
	known = arena_alloc(&decoder->recording->arena, sizeof(*known));
	if (!known || map_put(&decoder->tracepoints, id, 0, known))
		return NULL;
	format = record_formats_find(&decoder->recording->formats, id);
	known->tracepoint.system = format ? format->system : NULL;
	known->tracepoint.name = format ? format->name : NULL;
	known->tracepoint.print = print_tracepoint;
	known->decoder = decoder;
	return &known->tracepoint;
}

/* What inlay turns on for its own use. */
static bool is_bookkeeping(const struct recording *recording, const char *system)
{
	return recording->own && system &&
	       (strcmp(system, "sched") == 0 || strcmp(system, "task") == 0 ||
		strcmp(system, "module") == 0);
}

/* The lane's page may go before the batch is read, so the event gets a copy, and ends the batch. */
static int decode_tracepoint(struct raw_decoder *decoder, const struct lane *lane,
			     enum record_kind kind, const struct raw_record *record)
{
	const struct tracepoint *tracepoint =
		tracepoint_of(decoder, load16(record->data, record->big_endian));
	const struct traced_task *task = decoder->cpus[lane->cpu].task;
	const char *bytes = (const char *)record->data;
	struct writer *copy = &decoder->copy;
	size_t len = record->size;
	struct event *event;

	if (!tracepoint)
		return -ENOMEM;
	if (is_bookkeeping(decoder->recording, tracepoint->system))
		return 0;
	if (kind == RECORD_MARKER)
		len = record_string(record, FIELD_TEXT, &bytes);
	copy->len = 0;
	writer_bytes(copy, bytes, len);
	if (!writer_string(copy))
		return -ENOMEM;

	event = raw_decoder_emit(decoder, lane,
				 kind == RECORD_MARKER ? EVENT_COMMENT : EVENT_TRACEPOINT, task);
	event->depth = min(task->depth, (int16_t)(MAX_STACK_DEPTH - 1));
	set_context(event, lane);
	if (kind == RECORD_MARKER) {
		decoder->line = (struct event_line){ copy->data,
						     len - (len && bytes[len - 1] == '\n') };
		event->line = &decoder->line;
	} else {
		event->tracepoint = tracepoint;
		event->data = copy->data;
		event->data_size = len;
	}
	decoder->limit = 0;
	return 0;
}

static int decode_other(struct raw_decoder *decoder, struct lane *lane, enum record_kind kind)
{
	struct raw_record record = record_of(&decoder->recording->formats, lane, kind, false);
	int err = 0;

	if (lane->stream == STREAM_FUNCTION && kind == RECORD_FUNCTION) {
		struct site_record site = site_record_of(decoder, lane, &record);

		err = pairing_offer(&decoder->cpus[lane->cpu].task->pending,
				    lane->record[COMMON_FLAGS_OFFSET], &site);
	} else if (lane->stream == STREAM_GRAPH) {
		err = decoder->keep_lines ? decode_tracepoint(decoder, lane, kind, &record) : 0;
		err = err ?: decode_task_record(decoder, lane, kind, &record);
	}
	if (err == -EINVAL)
		lane_skip_damage(lane, "a task event with an impossible pid");
	else
		lane_step(lane, lane->big_endian);
	return err == -EINVAL ? 0 : err;
}

SPECIALIZED int decode_record(struct raw_decoder *decoder, struct lane *lane,
			      struct decoded_cpu *cpu, bool usual)
{
	const struct record_formats *formats = &decoder->recording->formats;
	enum record_kind kind = kind_of(formats, lane, usual);
	int32_t pid = pid_of(lane, usual);

	if (unlikely(lane->size < formats->layouts[kind].min_size || !pid_is_valid(pid))) {
		lane_skip_damage(lane, "a record that does not fit its format");
		return 0;
	}
	if (unlikely(!cpu->task || cpu->task->pid != pid) && decode_task_change(decoder, lane, pid))
		return -ENOMEM;
	if (likely(kind >= RECORD_ENTRY && kind <= RECORD_EXIT && lane->stream == STREAM_GRAPH))
		return decode_call(decoder, lane, kind, cpu->task, usual);
	return decode_other(decoder, lane, kind);
}

static void decode_loss(struct raw_decoder *decoder, struct lane *lane, struct decoded_cpu *cpu)
{
	uint64_t nr_lost = lane->item == LANE_LOST ? lane->nr_lost : 0;
	struct event *event;

	cpu->stretch = 0;
	if (lane->stream == STREAM_GRAPH) {
		cpu->next_pid = 0;
		event = raw_decoder_emit(decoder, lane,
					 lane->item == LANE_GAP ? EVENT_GAP : EVENT_LOST, &no_task);
		event->nr_lost = nr_lost;
		/* A loss at the very end has no time of its own. */
		if (lane->time == UINT64_MAX)
			event->time_ns = decoder->last_time;
	} else {
		decoder->nr_sites_lost += nr_lost;
	}
	lane_step_slowly(lane);
}

SPECIALIZED int decode_records(struct raw_decoder *decoder, struct lane *lane, uint64_t until,
			       bool usual)
{
	struct decoded_cpu *cpu = &decoder->cpus[lane->cpu];
	uint64_t time;
	int err;

	do {
		time = lane->time;
		err = decode_record(decoder, lane, cpu, usual);
	} while (!err && lane->item == LANE_RECORD && lane->time <= until &&
		 decoder->nr_events < decoder->limit);
	decoder->last_time = max(decoder->last_time, time);
	return err;
}

int raw_decoder_run(struct raw_decoder *decoder, struct lane *lane, uint64_t until)
{
	int err = array_reserve(&decoder->cpus, &decoder->cpus_capacity, lane->cpu + 1);

	if (err || lane->err)
		return err ?: lane->err;
	if (lane->item != LANE_RECORD)
		decode_loss(decoder, lane, &decoder->cpus[lane->cpu]);
	else if (decoder->recording->formats.usual)
		err = decode_records(decoder, lane, until, true);
	else
		err = decode_records(decoder, lane, until, false);
	return err ?: lane->err;
}

void raw_decoder_rewind(struct raw_decoder *decoder)
{
	task_table_clear(&decoder->tasks);
	free(take(decoder->cpus));
	decoder->cpus_capacity = 0;
	decoder->last_time = decoder->nr_sites_lost = 0;
	decoder->pass++;
}

void raw_decoder_clear(struct raw_decoder *decoder)
{
	raw_decoder_rewind(decoder);
	record_printer_free(decoder->printer);
	map_clear(&decoder->tracepoints);
	writer_clear(&decoder->copy);
}
