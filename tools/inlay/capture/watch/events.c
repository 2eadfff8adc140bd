// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/events.h"

#include <event-parse.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/log.h"

#define MAX_FIELDS 4
/* prev_state has one of these bits unless the task could go on running. */
#define STATES_NOT_RUNNABLE 0xff
#define STATES_DEAD 0x30

static const struct used_event {
	const char *pattern; /* below events/ */
	enum watch_event_type type;
	const char *fields[MAX_FIELDS];
	enum watch_event_type entry_type;
} used_events[] = {
	/* clang-format off */
	{ "sched/sched_switch", WATCH_SWITCH, { "next_pid", "next_comm", "prev_comm", "prev_state" } },
	{ "sched/sched_waking", WATCH_WAKING, { "pid", "comm", "target_cpu" } },
	{ "ftrace/kernel_stack", WATCH_STACK, { "size", "caller" } },
#define NR_REQUIRED 3
	{ "sched/sched_wakeup_new", WATCH_NEW_TASK, { "pid", "comm", "target_cpu" } },
	{ "sched/sched_migrate_task", WATCH_MIGRATION, { "pid", "comm", "dest_cpu" } },
	{ "task/task_rename", WATCH_RENAME, { "pid", "newcomm" } },
	{ "irq/irq_handler_entry", WATCH_HARDIRQ_ENTRY, { "name" } },
	{ "irq/irq_handler_exit", WATCH_HANDLER_EXIT, {}, WATCH_HARDIRQ_ENTRY },
	{ "irq_vectors/*_entry", WATCH_HARDIRQ_ENTRY },
	{ "irq_vectors/*_exit", WATCH_HANDLER_EXIT, {}, WATCH_HARDIRQ_ENTRY },
	{ "irq/softirq_entry", WATCH_SOFTIRQ_ENTRY, { "vec" } },
	{ "irq/softirq_exit", WATCH_HANDLER_EXIT, {}, WATCH_SOFTIRQ_ENTRY },
	{ "irq/tasklet_entry", WATCH_CALLBACK_ENTRY, { "func" } },
	{ "irq/tasklet_exit", WATCH_HANDLER_EXIT, {}, WATCH_CALLBACK_ENTRY },
	{ "timer/*timer_expire_entry", WATCH_CALLBACK_ENTRY, { "function" } },
	{ "timer/*timer_expire_exit", WATCH_HANDLER_EXIT, {}, WATCH_CALLBACK_ENTRY },
	{ "lock/contention_begin", WATCH_LOCK_WAIT, { "lock_addr", "flags" } },
	{ "lock/contention_end", WATCH_LOCK_TAKEN, { "lock_addr" } },
	/* clang-format on */
};

struct event_format {
	const struct used_event *known; /* NULL for an ID that is not used */
	const char *vector; /* of an event that is named after its interrupt; interned */
	struct field fields[MAX_FIELDS];
};

struct watch_events {
	struct event_format *by_id;
	size_t nr_ids;
	struct writer list;
};

DEFINE_RELEASE(tep_release, struct tep_handle *, tep_free)

static int add_format(struct watch_events *events, const struct used_event *known,
		      struct tep_event *event)
{
	struct event_format format = { known };
	size_t id = (uint16_t)event->id;

	for (size_t i = 0; i < MAX_FIELDS && known->fields[i]; i++) {
		const struct tep_format_field *field = tep_find_field(event, known->fields[i]);

		/* For a while task_rename had no pid: it was that of the current task. */
		if (!field && known->type == WATCH_RENAME && !i)
			field = tep_find_common_field(event, "common_pid");
		if (!field)
			return -EINVAL;
		format.fields[i] = (struct field){ field->offset, field->size,
						   field->flags & TEP_FIELD_IS_DYNAMIC };
	}
	if (known->type == WATCH_HARDIRQ_ENTRY && !known->fields[0]) {
		format.vector = intern_bytes(event->name, strlen(event->name) - strlen("_entry"));
		if (!format.vector)
			return -ENOMEM;
	}
	if (array_reserve(&events->by_id, &events->nr_ids, id + 1))
		return -ENOMEM;
	events->by_id[id] = format;
	if (known->type != WATCH_STACK)
		writer_printf(&events->list, "%s%s:%s", events->list.len ? "\n" : "", event->system,
			      event->name);
	return 0;
}

/* Returns how many events match, or a negative errno. */
static int load_known(struct watch_events *events, struct tracing *tracing, struct tep_handle *tep,
		      const struct used_event *known)
{
	struct tracing_path system = tracing_path("%.*s", (int)strcspn(known->pattern, "/"),
						  known->pattern);
	glob_t files __cleanup(globfree) = {};

	tracing_find(tracing, tracing_path("events/%s/format", known->pattern).text, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *text __cleanup(memory_release) = tracing_text(tracing, files.gl_pathv[i]);
		struct tep_event *event = NULL;
		int err;

		if (!text || tep_parse_format(tep, &event, text, strlen(text), system.text))
			return -EINVAL;
		err = add_format(events, known, event);
		if (err)
			return err;
	}
	return files.gl_pathc;
}

int watch_events_load(struct tracing *tracing, struct watch_events **ret)
{
	struct watch_events *events __cleanup(watch_events_release) = calloc(1, sizeof(*events));
	struct tep_handle *tep __cleanup(tep_release) = tep_alloc();

	if (!events || !tep)
		return -ENOMEM;
	tep_set_loglevel(TEP_LOG_NONE);
	for (size_t i = 0; i < ARRAY_SIZE(used_events); i++) {
		int count = load_known(events, tracing, tep, &used_events[i]);
		int err = count == -ENOMEM ? count : tracing_check(tracing);

		if (err)
			return err;
		if (count < 0 || (!count && i < NR_REQUIRED))
			return log_fail(
				-ENOTSUP,
				"this kernel lacks the event %s, or has it in an unknown form\n"
				"inlay catch needs the scheduler's events and CONFIG_STACKTRACE=y",
				used_events[i].pattern);
	}
	if (!writer_string(&events->list))
		return -ENOMEM;
	*ret = take(events);
	return 0;
}

void watch_events_free(struct watch_events *events)
{
	free(events->by_id);
	writer_clear(&events->list);
	free(events);
}

const char *watch_events_list(const struct watch_events *events)
{
	return events->list.data;
}

static const struct event_format *format_of(const struct watch_events *events,
					    const struct subbuf_cursor *record)
{
	uint16_t id = load16(record->record, HOST_BIG_ENDIAN);

	return id < events->nr_ids && events->by_id[id].known ? &events->by_id[id] : NULL;
}

enum watch_event_type watch_events_type(const struct watch_events *events,
					const struct subbuf_cursor *record)
{
	const struct event_format *format = format_of(events, record);

	return format ? format->known->type : WATCH_OTHER;
}

static void copy_comm(char comm[SPIKE_COMM_SIZE], const struct raw_record *record, int field)
{
	const char *text;
	size_t len = min(record_string(record, field, &text), SPIKE_COMM_SIZE - 1UL);

	memcpy(comm, text, len);
	comm[len] = '\0';
}

static const char *hardirq_name(const struct event_format *format, const struct raw_record *record)
{
	const char *text;
	size_t len;

	if (format->vector)
		return format->vector;
	len = record_string(record, 0, &text);
	return intern_bytes(text, len);
}

static const char *softirq_name(uint64_t vector)
{
	/* Tools read /proc/softirqs by position, so the kernel keeps this order. */
	static const char *const names[] = { "HI",	 "TIMER",   "NET_TX", "NET_RX",	 "BLOCK",
					     "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };

	return vector < ARRAY_SIZE(names) ? intern(names[vector]) : NULL;
}

static enum leave_state leave_state(uint64_t prev_state)
{
	if (prev_state & STATES_DEAD)
		return LEAVES_DEAD;
	return prev_state & STATES_NOT_RUNNABLE ? LEAVES_ASLEEP : LEAVES_RUNNABLE;
}

static void decode_stack(const struct raw_record *record, uint32_t long_size,
			 struct watch_event *ret)
{
	uint32_t offset = record->fields[1].offset;
	uint64_t room = (record->size - min(record->size, offset)) / long_size;

	ret->nr_sites = min(min(record_uint(record, 0), room), (uint64_t)WATCH_MAX_SITES);
	for (size_t i = 0; i < ret->nr_sites; i++)
		ret->sites[i] = load_uint(record->data + offset + i * long_size, long_size,
					  HOST_BIG_ENDIAN);
}

static void decode_call(const struct raw_record *record, struct watch_event *ret)
{
	if (record->kind == RECORD_EXIT) {
		ret->type = WATCH_CALL_EXIT;
		/* The two may be of different CPUs' clocks. */
		ret->duration_ns = max((int64_t)(record_uint(record, FIELD_RETTIME) -
						 record_uint(record, FIELD_CALLTIME)),
				       0);
	} else if (record->kind == RECORD_ENTRY || record->kind == RECORD_RETADDR_ENTRY) {
		ret->type = WATCH_CALL_ENTRY;
	} else {
		ret->type = WATCH_OTHER;
		return;
	}
	ret->address = record_uint(record, FIELD_FUNC);
	ret->depth = record_uint(record, FIELD_DEPTH);
}

/* The fields are in the order of used_events. */
static void decode_fields(const struct event_format *format, const struct raw_record *record,
			  struct watch_event *ret)
{
	switch (ret->type) {
	case WATCH_SWITCH:
		copy_comm(ret->comm, record, 2);
		ret->state = leave_state(record_uint(record, 3));
		fallthrough;
	case WATCH_RENAME:
		ret->other_pid = record_uint(record, 0);
		copy_comm(ret->other_comm, record, 1);
		break;
	case WATCH_WAKING:
	case WATCH_NEW_TASK:
	case WATCH_MIGRATION:
		ret->other_pid = record_uint(record, 0);
		copy_comm(ret->other_comm, record, 1);
		ret->other_cpu = record_uint(record, 2);
		break;
	case WATCH_HARDIRQ_ENTRY:
		ret->name = hardirq_name(format, record);
		break;
	case WATCH_SOFTIRQ_ENTRY:
		ret->name = softirq_name(record_uint(record, 0));
		break;
	case WATCH_HANDLER_EXIT:
		ret->entry_type = format->known->entry_type;
		break;
	default:
		ret->address = record_uint(record, 0);
		ret->lock_flags = record_uint(record, 1);
	}
}

static enum interrupt_kind context_of(uint8_t flags)
{
	if (flags & (COMMON_FLAG_HARDIRQ | COMMON_FLAG_NMI))
		return INTERRUPT_HARD;
	return flags & COMMON_FLAG_SOFTIRQ ? INTERRUPT_SOFT : INTERRUPT_NONE;
}

void watch_events_decode(const struct watch_events *events, const struct page_format *calls,
			 const struct subbuf_cursor *cursor, struct watch_event *ret)
{
	const struct event_format *format = format_of(events, cursor);
	struct raw_record record = record_at(&calls->records, cursor);

	if (format)
		record.fields = format->fields;
	if (format && format->known->type == WATCH_STACK) {
		decode_stack(&record, calls->layout.long_size, ret);
		return;
	}
	ret->pid = load32(record.data + COMMON_PID_OFFSET, HOST_BIG_ENDIAN);
	ret->context = context_of(record.data[COMMON_FLAGS_OFFSET]);
	ret->nr_sites = 0;
	if (format) {
		ret->type = format->known->type;
		decode_fields(format, &record, ret);
	} else {
		decode_call(&record, ret);
	}
}
