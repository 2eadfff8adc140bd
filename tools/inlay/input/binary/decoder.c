// SPDX-License-Identifier: GPL-2.0-only
#include "input/binary/decoder.h"

#include <inttypes.h>

#include "input/binary/pairing.h"
#include "util/containers/array.h"
#include "util/log.h"

static const struct traced_task no_task = { .pid = PID_UNKNOWN };

static int32_t pid_of(const struct raw_record *record)
{
	return load32(record->data + COMMON_PID_OFFSET, record->big_endian);
}

static void set_outcome(struct event *event, const struct raw_record *exit)
{
	if (record_has(exit, FIELD_CALLTIME) && record_has(exit, FIELD_RETTIME)) {
		int64_t duration = record_uint(exit, FIELD_RETTIME) -
				   record_uint(exit, FIELD_CALLTIME);

		/* The two times can come from the clocks of different CPUs. */
		event->duration_ns = max(duration, (int64_t)0);
		event->flags |= EVENT_HAS_DURATION;
	}
	if (record_has(exit, FIELD_RETVAL)) {
		event->retval = record_uint(exit, FIELD_RETVAL);
		event->flags |= EVENT_HAS_RETVAL;
	}
}

static void set_args(struct raw_decoder *decoder, struct event *event,
		     const struct raw_record *record)
{
	const uint8_t *registers = record->data + record->fields[FIELD_ARGS].offset;
	uint32_t long_size = decoder->recording->layout.long_size;
	uint64_t *args = decoder->args[event - decoder->events];

	event->nr_args = record_nr_args(record, long_size);
	event->args = event->nr_args ? args : NULL;
	for (size_t i = 0; i < event->nr_args; i++)
		args[i] = load_uint(registers + i * long_size, long_size, record->big_endian);
}

static struct site_record site_record_of(struct raw_decoder *decoder, const struct lane *lane,
					 const struct raw_record *record)
{
	struct decoded_cpu *cpu = &decoder->cpus[lane->cpu];

	if (!cpu->stretch)
		cpu->stretch = ++decoder->nr_stretches;
	return (struct site_record){ record_uint(record, FIELD_FUNC), lane->cursor.time,
				     cpu->stretch, record_uint(record, FIELD_RETADDR) };
}

static int set_site(struct raw_decoder *decoder, const struct lane *lane, struct event *event,
		    const struct traced_task *task, const struct raw_record *record)
{
	uint64_t retaddr = 0;

	if (decoder->call_sites == CALL_SITES_RETADDR && record_has(record, FIELD_RETADDR)) {
		retaddr = record_uint(record, FIELD_RETADDR);
	} else if (decoder->call_sites == CALL_SITES_FUNCTION) {
		struct site_record entry = site_record_of(decoder, lane, record);

		retaddr = pairing_take(task->pending, lane->cursor.record[COMMON_FLAGS_OFFSET],
				       &entry);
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
static void join_exit(const struct record_formats *formats, struct lane *lane, struct event *entry,
		      uint64_t func)
{
	struct raw_record exit;

	if (lane->item != LANE_RECORD)
		return;
	exit = record_at(formats, &lane->cursor);
	if (exit.kind != RECORD_EXIT || exit.size < formats->layouts[RECORD_EXIT].min_size ||
	    pid_of(&exit) != entry->pid || record_uint(&exit, FIELD_FUNC) != func ||
	    (int32_t)record_uint(&exit, FIELD_DEPTH) != entry->depth)
		return;
	entry->type = EVENT_LEAF;
	set_outcome(entry, &exit);
	lane_pass_record(lane);
}

static int refuse_depth(const struct raw_decoder *decoder, struct lane *lane, int32_t depth)
{
	/* Old kernels record the calls that set_graph_notrace hides at a depth below zero. */
	if (depth < 0) {
		lane_pass_record(lane);
		return 0;
	}
	return log_fail(-E2BIG,
			"%s: at offset %" PRIu64 ": a depth of %d is past the limit of %d levels",
			decoder->recording->info->name, lane->place, depth, MAX_STACK_DEPTH);
}

static int decode_call(struct raw_decoder *decoder, struct lane *lane,
		       const struct raw_record *record, struct traced_task *task)
{
	struct recording *recording = decoder->recording;
	uint64_t func = record_uint(record, FIELD_FUNC);
	int32_t depth = record_uint(record, FIELD_DEPTH);
	struct event *event;

	if (unlikely((uint32_t)depth >= MAX_STACK_DEPTH))
		return refuse_depth(decoder, lane, depth);
	event = raw_decoder_emit(decoder, lane,
				 record->kind == RECORD_EXIT ? EVENT_EXIT : EVENT_ENTRY, task);
	event->depth = depth;
	event->func = kallsyms_func(&recording->names, func);
	if (unlikely(!event->func))
		return -ENOMEM;
	raw_decoder_set_context(event, lane);

	if (record->kind == RECORD_EXIT) {
		set_outcome(event, record);
		lane_pass_record(lane);
	} else {
		if (unlikely(set_site(decoder, lane, event, task, record)))
			return -ENOMEM;
		if (decoder->keep_lines)
			set_args(decoder, event, record);
		lane_pass_record(lane);
		join_exit(&recording->formats, lane, event, func);
	}
	task->depth = depth + (event->type == EVENT_ENTRY);
	return 0;
}

static int decode_other(struct raw_decoder *decoder, struct lane *lane,
			const struct raw_record *record)
{
	int err = 0;

	if (lane->stream == STREAM_FUNCTION && record->kind == RECORD_FUNCTION) {
		struct site_record site = site_record_of(decoder, lane, record);

		err = pairing_offer(&decoder->cpus[lane->cpu].task->pending,
				    lane->cursor.record[COMMON_FLAGS_OFFSET], &site);
	} else if (lane->stream == STREAM_GRAPH) {
		err = decoder->keep_lines ? decode_tracepoint(decoder, lane, record) : 0;
		if (!err)
			err = decode_task_record(decoder, lane, record);
	}
	if (err == -EINVAL)
		lane_skip_damage(lane, "a task event with an impossible pid");
	else
		lane_step(lane);
	return err == -EINVAL ? 0 : err;
}

static int decode_record(struct raw_decoder *decoder, struct lane *lane, struct decoded_cpu *cpu)
{
	const struct record_formats *formats = &decoder->recording->formats;
	struct raw_record record = record_at(formats, &lane->cursor);
	enum record_kind kind = record.kind;
	int32_t pid = pid_of(&record);

	if (unlikely(record.size < formats->layouts[kind].min_size || !pid_is_valid(pid))) {
		lane_skip_damage(lane, "a record that does not fit its format");
		return 0;
	}
	if (unlikely(!cpu->task || cpu->task->pid != pid) && decode_task_change(decoder, lane, pid))
		return -ENOMEM;
	if (likely(kind >= RECORD_ENTRY && kind <= RECORD_EXIT && lane->stream == STREAM_GRAPH))
		return decode_call(decoder, lane, &record, cpu->task);
	return decode_other(decoder, lane, &record);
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
		if (lane->cursor.time == UINT64_MAX)
			event->time_ns = decoder->last_time;
	} else {
		decoder->nr_sites_lost += nr_lost;
	}
	lane_step(lane);
}

static int decode_records(struct raw_decoder *decoder, struct lane *lane, uint64_t until)
{
	struct decoded_cpu *cpu = &decoder->cpus[lane->cpu];
	uint64_t time;
	int err;

	do {
		time = lane->cursor.time;
		err = decode_record(decoder, lane, cpu);
	} while (!err && lane->item == LANE_RECORD && lane->cursor.time <= until &&
		 decoder->nr_events < decoder->limit);
	decoder->last_time = max(decoder->last_time, time);
	return err;
}

int raw_decoder_run(struct raw_decoder *decoder, struct lane *lane, uint64_t until)
{
	int err = lane->err;

	if (err)
		return err;
	if (array_reserve(&decoder->cpus, &decoder->cpus_capacity, lane->cpu + 1))
		return -ENOMEM;
	if (lane->item == LANE_RECORD)
		err = decode_records(decoder, lane, until);
	else
		decode_loss(decoder, lane, &decoder->cpus[lane->cpu]);
	if (err)
		return err;
	return lane->err;
}

void raw_decoder_rewind(struct raw_decoder *decoder)
{
	map_for_each(entry, &decoder->tasks)
		free(((struct traced_task *)entry->value)->pending);
	map_clear(&decoder->tasks);
	arena_clear(&decoder->task_memory);
	decoder->free_tasks = NULL;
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
