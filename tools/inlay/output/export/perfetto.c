// SPDX-License-Identifier: GPL-2.0-only
/* A timeline, as the trace event JSON that Perfetto reads. */
#include <errno.h>

#include "output/export/export.h"
#include "output/graph/sleep.h"
#include "output/words.h"
#include "trace/facts.h"
#include "util/clock.h"
#include "util/containers/intern.h"
#include "util/text/escape.h"

/* A task's states get a track beside its calls, and each CPU's interrupts one for their arrows. */
#define STATE_TRACK(pid) (TIMELINE_MAX_ID + (pid))
#define INTERRUPT_TRACK(cpu) (2 * TIMELINE_MAX_ID + (cpu))

/* Turns what perfetto->plain holds into an interned JSON string, and empties it. */
static const char *spell(struct perfetto *perfetto)
{
	const char *text = writer_string(&perfetto->plain);

	perfetto->plain.len = perfetto->escaped.len = 0;
	if (!text)
		return NULL;
	escape_json(&perfetto->escaped, text);
	text = writer_string(&perfetto->escaped);
	return text ? intern(text) : NULL;
}

static const char *name_of(struct perfetto *perfetto, const struct timeline_slice *slice)
{
	const struct function *function = slice->function;
	const char *mark = frame_mark(slice->kind, slice->flags);
	const char *name = map_get(&perfetto->names, map_key(function), map_key(mark));

	if (name)
		return name;
	writer_str(&perfetto->plain, function->name);
	if (mark)
		writer_printf(&perfetto->plain, " (%s)", mark);
	else if (function->module)
		writer_printf(&perfetto->plain, " [%s]", function->module);
	name = spell(perfetto);
	if (!name || map_put(&perfetto->names, map_key(function), map_key(mark), (void *)name))
		return NULL;
	return name;
}

static const char *site_of(struct perfetto *perfetto, const struct position *position)
{
	const char *site = map_get(&perfetto->sites, map_key(position->file), position->line);

	if (site)
		return site;
	writer_printf(&perfetto->plain, "%s:%u", position->file, position->line);
	site = spell(perfetto);
	if (!site ||
	    map_put(&perfetto->sites, map_key(position->file), position->line, (void *)site))
		return NULL;
	return site;
}

/* @text is JSON already, or NULL if there was no memory to make it. */
static int write_ready(struct json *json, const char *key, const char *text)
{
	if (!text)
		return -ENOMEM;
	json_member(json, key);
	writer_str(json->out, text);
	return 0;
}

static void write_microseconds(struct json *json, const char *key, uint64_t ns)
{
	json_member(json, key);
	writer_uint(json->out, ns / NSEC_PER_USEC);
	writer_char(json->out, '.');
	writer_padded(json->out, ns % NSEC_PER_USEC, 3, '0');
}

static void begin_event(struct json *json, const char *phase, const struct timeline_track *track)
{
	json_begin_object(json, NULL);
	write_ready(json, "ph", phase);
	json_uint(json, "pid", track->task_id);
	json_uint(json, "tid", track->id);
}

static void write_track_name(struct json *json, const char *event,
			     const struct timeline_track *track, const char *name)
{
	begin_event(json, "\"M\"", track);
	json_string(json, "name", event);
	json_begin_object(json, "args");
	write_ready(json, "name", name);
	json_end_object(json);
	json_end_object(json);
}

static int perfetto_name(struct timeline_output *output, const struct timeline_track *track,
			 const struct task *task)
{
	struct perfetto *perfetto = container_of(output, struct perfetto, output);
	bool interrupts = track->id != track->task_id;
	const char *name;

	writer_str(&perfetto->plain, task->comm);
	if (task->pid <= 0)
		writer_printf(&perfetto->plain, " on CPU %u", task->cpu);
	if (interrupts)
		writer_str(&perfetto->plain, " [irq]");
	name = spell(perfetto);
	if (!name)
		return -ENOMEM;

	if (!interrupts)
		write_track_name(&perfetto->json, "process_name", track, name);
	write_track_name(&perfetto->json, "thread_name", track, name);
	return perfetto->json.out->err;
}

static int write_arguments(struct perfetto *perfetto, const struct timeline_slice *slice)
{
	struct json *json = &perfetto->json;
	int err = 0;

	json_begin_object(json, "args");
	json_int(json, "self_ns", slice->self_ns);
	json_int(json, "total_ns", slice->total_ns);
	json_uint(json, "cpu", slice->cpu);
	if (slice->called_at.file)
		err = write_ready(json, "called_at", site_of(perfetto, &slice->called_at));
	if (slice->flags & FRAME_NO_EXIT)
		json_bool(json, "unfinished", true);
	json_end_object(json);
	return err;
}

static int perfetto_slice(struct timeline_output *output, const struct timeline_track *track,
			  const struct timeline_slice *slice, enum slice_part part)
{
	static const char *const phases[] = {
		[SLICE_WHOLE] = "\"X\"",
		[SLICE_START] = "\"B\"",
		[SLICE_END] = "\"E\"",
	};
	struct perfetto *perfetto = container_of(output, struct perfetto, output);
	struct json *json = &perfetto->json;
	int err;

	begin_event(json, phases[part], track);
	write_microseconds(json, "ts", part == SLICE_END ? slice->end_ns : slice->start_ns);
	if (part == SLICE_WHOLE)
		write_microseconds(json, "dur", slice->end_ns - slice->start_ns);
	json_string(json, "cat", frame_kind_name(slice->kind));
	err = write_ready(json, "name", name_of(perfetto, slice));
	if (!err && part != SLICE_START)
		err = write_arguments(perfetto, slice);
	json_end_object(json);
	return err ? err : json->out->err;
}

/* @name is interned, or NULL if there was no memory to make it. */
static int name_state_track(struct perfetto *perfetto, const struct timeline_track *track,
			    const char *name)
{
	const char *process, *thread;

	if (name && map_get(&perfetto->state_tracks, track->id, 0) == name)
		return 0;
	if (!name || map_put(&perfetto->state_tracks, track->id, 0, (void *)name))
		return -ENOMEM;
	writer_str(&perfetto->plain, name);
	process = spell(perfetto);
	writer_printf(&perfetto->plain, "%s%s", name,
		      track->id == track->task_id ? "" : " [state]");
	thread = spell(perfetto);
	if (!process || !thread)
		return -ENOMEM;
	write_track_name(&perfetto->json, "process_name", track, process);
	write_track_name(&perfetto->json, "thread_name", track, thread);
	return 0;
}

static void begin_slice(struct json *json, const struct timeline_track *track, uint64_t start_ns,
			uint64_t end_ns)
{
	begin_event(json, "\"X\"", track);
	write_microseconds(json, "ts", start_ns);
	write_microseconds(json, "dur", end_ns - start_ns);
}

/* Each end of an arrow is bound to the slice that lies at its time. */
static void write_arrow_end(struct perfetto *perfetto, const char *phase,
			    const struct timeline_track *track, uint64_t time_ns)
{
	struct json *json = &perfetto->json;

	begin_event(json, phase, track);
	write_microseconds(json, "ts", time_ns);
	json_string(json, "cat", "wakeup");
	json_string(json, "name", "wakeup");
	json_uint(json, "id", perfetto->nr_arrows);
	json_string(json, "bp", "e");
	json_end_object(json);
}

/* The waker may have no slice at that time, so it gets one of a nanosecond. */
static int write_arrow(struct perfetto *perfetto, const struct timeline_track *to,
		       const struct task *task, const struct task_period *period)
{
	const struct waker *waker = &period->waker;
	struct timeline_track from = { STATE_TRACK(waker->pid), waker->pid };
	const char *name = waker->comm ?: intern("<...>");
	struct json *json = &perfetto->json;
	int err;

	if (!waker->pid) {
		from.id = from.task_id = INTERRUPT_TRACK(waker->cpu);
		name = intern_printf("wake-ups on CPU %u", waker->cpu);
	}
	err = name_state_track(perfetto, &from, name);
	if (err)
		return err;
	begin_slice(json, &from, waker->time_ns, waker->time_ns + 1);
	json_string(json, "cat", "wakeup");
	writer_printf(&perfetto->plain, "wakes %s-%d", task->comm, task->pid);
	err = write_ready(json, "name", spell(perfetto));
	json_end_object(json);

	perfetto->nr_arrows++;
	write_arrow_end(perfetto, "\"s\"", &from, waker->time_ns);
	write_arrow_end(perfetto, "\"f\"", to,
			period->start_ns + (period->end_ns - period->start_ns) / 2);
	return err;
}

static int perfetto_period(struct timeline_output *output, const struct task *task,
			   const struct task_period *period)
{
	static const char *const names[] = {
		[PERIOD_RUNNING] = "Running",
		[PERIOD_SLEEPING] = "Sleeping",
		[PERIOD_WOKEN] = "Runnable",
		[PERIOD_PREEMPTED] = "Runnable (Preempted)",
	};
	struct perfetto *perfetto = container_of(output, struct perfetto, output);
	const struct timeline_track track = { STATE_TRACK(task->pid), task->pid };
	struct json *json = &perfetto->json;
	int err = name_state_track(perfetto, &track, task->comm);

	if (err)
		return err;
	begin_slice(json, &track, period->start_ns, period->end_ns);
	json_string(json, "cat", "state");
	json_string(json, "name", names[period->state]);
	json_begin_object(json, "args");
	if (period->state == PERIOD_RUNNING)
		json_uint(json, "cpu", period->cpu);
	if (period->state == PERIOD_WOKEN) {
		waker_print(&perfetto->plain, &period->waker);
		err = write_ready(json, "woken_by", spell(perfetto));
	}
	json_end_object(json);
	json_end_object(json);
	if (!err && period->state == PERIOD_WOKEN)
		err = write_arrow(perfetto, &track, task, period);
	return err ? err : json->out->err;
}

void perfetto_start(struct perfetto *perfetto, struct writer *out)
{
	*perfetto = (struct perfetto){
		.output = { .name = perfetto_name,
			    .slice = perfetto_slice,
			    .period = perfetto_period },
		.json = { .out = out, .tall_levels = 2 },
	};
	json_begin_object(&perfetto->json, NULL);
	json_begin_array(&perfetto->json, "traceEvents");
}

void perfetto_clear(struct perfetto *perfetto)
{
	map_clear(&perfetto->names);
	map_clear(&perfetto->sites);
	map_clear(&perfetto->state_tracks);
	writer_clear(&perfetto->plain);
	writer_clear(&perfetto->escaped);
}

int perfetto_finish(struct perfetto *perfetto, const struct export_about *about)
{
	struct json *json = &perfetto->json;

	json_end_array(json);
	json_string(json, "displayTimeUnit", "ns");
	json_begin_object(json, "otherData");
	json_string(json, "creator", "inlay " INLAY_VERSION);
	json_string(json, "kernel", about->info->release);
	json_string(json, "command", trace_info_fact(about->info, FACT_COMMAND));
	json_begin_array(json, "notes");
	for (size_t i = 0; i < about->notes.count; i++)
		json_string(json, NULL, about->notes.items[i]);
	json_end_array(json);
	json_end_object(json);
	json_end_object(json);
	return json->out->err;
}
