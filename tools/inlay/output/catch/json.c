// SPDX-License-Identifier: GPL-2.0-only
/* Spikes for programs to read. */
#include "output/catch/catch.h"

#include <inttypes.h>
#include <stdio.h>

#include "output/catch/words.h"
#include "output/export/folded.h"
#include "output/words.h"

#define JSON_VERSION 1

/* Clears @text. */
static void put_text(struct json *json, const char *key, struct writer *text)
{
	json_string(json, key, writer_string(text));
	if (text->err)
		json->out->err = text->err;
	writer_clear(text);
}

static void put_position(struct json *json, struct position position)
{
	if (!position.file)
		return;
	json_string(json, "file", position.file);
	json_uint(json, "line", position.line);
}

static void put_stack(struct json *json, const struct wait_stack *stack)
{
	json_begin_array(json, "stack");
	for (size_t i = 0; i < stack->nr_frames; i++) {
		struct writer name = {};

		folded_write_name(&name, stack->frames[i].function->name, stack->frames[i].kind);
		put_text(json, NULL, &name);
	}
	json_end_array(json);

	json_begin_array(json, "frames");
	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct stack_frame *frame = &stack->frames[i];

		json_begin_object(json, NULL);
		json_string(json, "function", frame->function->name);
		put_position(json, frame->position);
		if (frame->kind == FRAME_INLINE)
			json_bool(json, "inline", true);
		if (frame->flags & FRAME_INFERRED)
			json_bool(json, "inferred", true);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_task(struct json *json, const struct spike_task *task)
{
	json_string(json, "comm", task->comm);
	json_int(json, "pid", task->pid);
}

static void put_interrupt(struct json *json, const struct interrupt *interrupt, const char *handler)
{
	json_string(json, "context", interrupt->kind == INTERRUPT_SOFT ? "softirq" : "hardirq");
	json_string(json, "interrupt", interrupt->name);
	json_string(json, "handler", handler);
}

static void put_parts(struct json *json, const struct wait_part *parts, size_t count);

static void put_agent(struct json *json, const struct wait_agent *agent)
{
	static const char *const roles[] = {
		[AGENT_WOKE] = "woke", [AGENT_HELD] = "held",	  [AGENT_HELD_INFERRED] = "held",
		[AGENT_RAN] = "ran",   [AGENT_FORKED] = "forked",
	};

	json_begin_object(json, "by");
	if (agent->task)
		put_task(json, agent->task);
	else
		put_interrupt(json, &agent->interrupt, agent->handler);
	json_string(json, "role", roles[agent->role]);
	if (agent->role == AGENT_HELD_INFERRED)
		json_bool(json, "inferred", true);
	if (agent->role == AGENT_RAN)
		json_uint(json, "ns", agent->ns);
	put_stack(json, &agent->stack);
	put_parts(json, agent->parts, agent->nr_parts);
	json_end_object(json);
}

static void put_wait(struct json *json, const struct wait_part *part)
{
	char address[24];

	if (part->spins)
		json_bool(json, "spinning", true);
	if (part->is_sampled)
		json_bool(json, "estimated", true);
	if (part->follows_wakeup)
		json_bool(json, "after_wakeup", true);
	if (part->lock) {
		snprintf(address, sizeof(address), "%#" PRIx64, part->lock);
		json_string(json, "lock", address);
	}
	if (!part->nr_suspects)
		return;
	json_begin_array(json, "suspects");
	for (size_t i = 0; i < part->nr_suspects; i++) {
		json_begin_object(json, NULL);
		put_task(json, part->suspects[i]);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_parts(struct json *json, const struct wait_part *parts, size_t count)
{
	json_begin_array(json, "parts");
	for (size_t i = 0; i < count; i++) {
		const struct wait_part *part = &parts[i];

		json_begin_object(json, NULL);
		json_string(json, "state", part_state_name(part->state));
		json_uint(json, "ns", part->ns);
		json_uint(json, "count", part->count);
		json_uint(json, "samples", part->nr_samples);
		put_wait(json, part);
		if (part->state == PART_IRQ)
			put_interrupt(json, &part->interrupt, part->handler);
		if (part->stack.nr_frames) {
			json_string(json, "function", wait_stack_name(&part->stack));
			put_position(json, part->stack.position);
		}
		put_stack(json, &part->stack);
		if (part->by)
			put_agent(json, part->by);
		json_end_object(json);
	}
	json_end_array(json);
}

void catch_json_begin(struct json *json, struct writer *out)
{
	*json = (struct json){ out, 2 };
	json_begin_object(json, NULL);
	json_uint(json, "version", JSON_VERSION);
	json_begin_array(json, "spikes");
}

void catch_json_spike(struct json *json, const struct explained_spike *explanation)
{
	struct writer conclusion = {};

	json_begin_object(json, NULL);
	json_string(json, "function", explanation->function);
	put_task(json, explanation->task);
	json_uint(json, "cpu", explanation->cpu);
	json_uint(json, "start_ns", explanation->start_ns);
	json_uint(json, "duration_ns", explanation->duration_ns);
	json_bool(json, "returned", explanation->outcome == CALL_RETURNED);
	write_conclusion(&conclusion, explanation, " ");
	put_text(json, "conclusion", &conclusion);
	put_parts(json, explanation->parts, explanation->nr_parts);
	json_end_object(json);
}

static void put_cause(struct json *json, const struct spike_cause *cause)
{
	struct writer text = {};

	json_begin_object(json, NULL);
	write_cause(&text, cause);
	put_text(json, "cause", &text);
	json_string(json, "function", cause->function);
	json_string(json, "state", part_state_name(cause->own.state));
	json_string(json, "culprit", cause->comm ?: cause->interrupt.name);
	json_uint(json, "spikes", cause->nr_spikes);
	json_uint(json, "total_ns", cause->total_ns);
	json_uint(json, "longest_ns", cause->longest_ns);
	json_end_object(json);
}

void catch_json_end(struct json *json, const struct catch_summary *summary)
{
	const struct watch_totals *totals = summary->totals;

	json_end_array(json);
	json_begin_array(json, "causes");
	for (size_t i = 0; i < summary->causes->count; i++)
		put_cause(json, summary->causes->items[i]);
	json_end_array(json);
	if (totals) {
		json_uint(json, "calls", totals->nr_calls);
		json_uint(json, "slow_calls", totals->nr_slow);
		json_uint(json, "above_ns", totals->threshold_ns);
		json_uint(json, "unexplained", totals->nr_unexplained);
		json_uint(json, "delayed_by_inlay", totals->nr_own);
		json_uint(json, "lost_events", totals->nr_lost);
	} else {
		json_null(json, "calls");
	}
	json_end_object(json);
}
