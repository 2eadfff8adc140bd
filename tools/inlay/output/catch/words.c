// SPDX-License-Identifier: GPL-2.0-only
#include "output/catch/words.h"

#include <stdio.h>

#include "util/text/escape.h"
#include "util/text/units.h"

/* Of a longer chain, the conclusion names the first links and the last. */
#define MAX_LINKS 4

const char *part_state_name(enum part_state state)
{
	static const char *const names[] = {
		[PART_RUNNING] = "running",	[PART_BLOCKED] = "blocked",
		[PART_PREEMPTED] = "preempted", [PART_IRQ] = "irq",
		[PART_UNKNOWN] = "unknown",
	};

	return names[state];
}

const char *call_outcome_name(enum call_outcome outcome)
{
	static const char *const names[] = {
		[CALL_RETURNED] = "returned",
		[CALL_STUCK] = "stuck",
		[CALL_UNFINISHED] = "unfinished",
	};

	return names[outcome];
}

void write_escaped(struct writer *out, const char *text)
{
	escape_terminal(out, text, strlen(text));
}

void write_task_name(struct writer *out, const struct spike_task *task)
{
	write_escaped(out, task->comm);
	writer_printf(out, "-%d", task->pid);
}

void write_position(struct writer *out, struct position position)
{
	write_escaped(out, position.file);
	if (position.line)
		writer_printf(out, ":%u", position.line);
}

static void write_place(struct writer *out, const char *name, struct position position)
{
	if (!name)
		return;
	writer_str(out, " in ");
	write_escaped(out, strcmp(name, FRAME_NAME_USER) == 0 ? "user space" : name);
	if (!position.file)
		return;
	writer_str(out, " (");
	write_position(out, position);
	writer_char(out, ')');
}

static void write_interrupt(struct writer *out, const struct interrupt *interrupt,
			    const char *handler)
{
	bool is_soft = interrupt->kind == INTERRUPT_SOFT;

	if (interrupt->name) {
		writer_str(out, "the ");
		write_escaped(out, interrupt->name);
		writer_str(out, is_soft ? " softirq" : " interrupt");
	} else {
		writer_str(out, is_soft ? "a softirq" : "an interrupt");
	}
	write_place(out, handler, (struct position){});
}

static const char *state_words(enum part_state state, bool spins)
{
	if (spins)
		return "spinning on a lock";
	return state == PART_IRQ ? "interrupted" : part_state_name(state);
}

static bool is_unborn(const struct wait_part *part)
{
	return part->by && part->by->role == AGENT_FORKED;
}

void write_part_words(struct writer *out, const struct wait_part *part)
{
	const struct wait_stack *stack = &part->stack;

	if (part->state == PART_UNKNOWN) {
		writer_str(out, "unknown (not recorded)");
	} else if (is_unborn(part)) {
		writer_str(out, "not yet started");
	} else if (part->state == PART_IRQ) {
		writer_str(out, "interrupted by ");
		write_interrupt(out, &part->interrupt, part->handler);
		if (part->nr_samples && wait_stack_name(stack) != part->handler) {
			writer_str(out, ", sampled most");
			write_place(out, wait_stack_name(stack), stack->position);
		}
	} else {
		writer_str(out, state_words(part->state, part->spins));
		if (part->follows_wakeup)
			writer_str(out, " after its wake-up");
		write_place(out, wait_stack_name(stack), stack->position);
		if (part->state == PART_BLOCKED && !stack->nr_frames && !part->spins)
			writer_str(out, " (where is not recorded)");
		/* Without debug info there is no line to tell one down_write() from another. */
		if (part->state == PART_BLOCKED && !stack->position.file && stack->focus) {
			writer_str(out, " under ");
			write_escaped(out, stack->frames[stack->focus - 1].function->name);
		}
	}
}

static bool write_no_agent(struct writer *out, const struct wait_part *part, const char *before)
{
	if (part->state != PART_BLOCKED && part->state != PART_PREEMPTED)
		return false;
	writer_str(out, before);
	if (part->state == PART_PREEMPTED)
		writer_str(out, "and who had the CPU is not recorded");
	else if (part->spins)
		writer_str(out, "whose holder is not recorded");
	else
		writer_str(out,
			   part->is_open ? "and not woken yet" : "and its waker is not recorded");
	for (size_t i = 0; i < part->nr_suspects; i++) {
		writer_str(out, i ? ", " : " (in the kernel meanwhile: ");
		write_task_name(out, part->suspects[i]);
	}
	if (part->nr_suspects)
		writer_char(out, ')');
	return true;
}

static void write_rival(struct writer *out, const struct wait_part *part)
{
	const struct wait_agent *agent = part->by;

	writer_str(out, agent_is_idle(agent) ? "with the CPU left to the idle task " :
					       "with the CPU taken by ");
	write_task_name(out, agent->task);
	if (agent->ns < part->ns / 10 * 9)
		writer_printf(out, " for %s of that", format_ns(agent->ns).text);
}

bool write_agent_words(struct writer *out, const struct wait_part *part, const char *before)
{
	static const char *const verbs[] = {
		[AGENT_WOKE] = "woken by ",
		[AGENT_HELD] = "held by ",
		[AGENT_HELD_INFERRED] = "held by ",
		[AGENT_FORKED] = "forked by ",
	};
	const struct wait_agent *agent = part->by;

	if (!agent)
		return write_no_agent(out, part, before);
	writer_str(out, before);
	if (agent->task && agent->role == AGENT_RAN) {
		write_rival(out, part);
		return true;
	}
	writer_str(out, verbs[agent->role]);
	if (agent->task)
		write_task_name(out, agent->task);
	else
		write_interrupt(out, &agent->interrupt, agent->handler);
	if (agent->role == AGENT_HELD_INFERRED)
		writer_str(out, " (inferred: no other task ran in the kernel)");
	return true;
}

static void write_opening(struct writer *out, const struct explained_spike *explanation)
{
	static const char *const verbs[] = {
		[CALL_RETURNED] = " took ",
		[CALL_STUCK] = " is stuck, so far for ",
		[CALL_UNFINISHED] = " had not returned after ",
	};

	write_escaped(out, explanation->function);
	writer_printf(out, "%s%s in ", verbs[explanation->outcome],
		      format_ns(explanation->duration_ns).text);
	write_task_name(out, explanation->task);
}

/* What the agent of @part was doing, which is @next. */
static void write_doing(struct writer *out, const struct wait_part *part,
			const struct wait_part *next)
{
	uint64_t whole_ns = part->by->role == AGENT_RAN ? part->by->ns : part->ns;

	if (agent_is_idle(part->by) && next->state == PART_RUNNING) {
		if (part->state == PART_PREEMPTED && !part->follows_wakeup)
			writer_str(out, ", as when a limit on CPU time throttles a task");
		return;
	}
	writer_str(out, next->state == PART_UNKNOWN ? ", whose state was " : ", which was ");
	write_part_words(out, next);
	if (next->shared_ns < whole_ns / 4 * 3)
		writer_printf(out, " for %s", format_ns(next->shared_ns).text);
}

static bool is_queued(const struct explained_spike *explanation, size_t link)
{
	return link + 1 < explanation->chain_length &&
	       part_is_queued(explanation->chain[link], explanation->chain[link + 1]);
}

/* Returns the next link to write. */
static size_t write_link(struct writer *out, const struct explained_spike *explanation, size_t link,
			 const char *before)
{
	const struct wait_part *part;
	size_t nr_queued = 0;

	while (is_queued(explanation, link + nr_queued))
		nr_queued++;
	link += nr_queued;
	part = explanation->chain[link];
	if (!write_agent_words(out, part, before) || !part->by)
		return link + 1;
	if (nr_queued)
		writer_printf(out, " (%zu more waiter%s had it in between)", nr_queued,
			      plural(nr_queued));
	else if (part->nr_peers)
		writer_printf(out, " (for %s; %zu other%s ended the rest)",
			      format_ns(part->ns).text, part->nr_peers, plural(part->nr_peers));
	if (link + 1 < explanation->chain_length)
		write_doing(out, part, explanation->chain[link + 1]);
	return link + 1;
}

void write_conclusion(struct writer *out, const struct explained_spike *explanation,
		      const char *line_break)
{
	size_t length = explanation->chain_length, last;
	char before[16];

	write_opening(out, explanation);
	if (length) {
		writer_printf(out, ": %s ", format_ns(explanation->chain[0]->shared_ns).text);
		write_part_words(out, explanation->chain[0]);
	}
	snprintf(before, sizeof(before), ",%s", line_break);
	last = length - (length > 1 && !explanation->chain[length - 1]->by ? 2 : 1);
	for (size_t link = 0, nr_written = 0; link < length; nr_written++) {
		if (nr_written == MAX_LINKS - 1 && link + 1 < last) {
			writer_printf(out, "%sand so on through %zu more tasks", before,
				      last - link);
			link = last;
		}
		link = write_link(out, explanation, link, before);
	}
	writer_char(out, '.');
}

static void write_activity(struct writer *out, const struct activity *activity)
{
	writer_str(out, state_words(activity->state, activity->spins));
	write_place(out, activity->place, activity->position);
}

void write_cause(struct writer *out, const struct spike_cause *cause)
{
	write_escaped(out, cause->function);
	writer_str(out, ": ");
	if (cause->own.state == PART_IRQ) {
		writer_str(out, "interrupted by ");
		write_interrupt(out, &cause->interrupt, cause->handler);
		return;
	}
	write_activity(out, &cause->own);
	if (!cause->comm && !cause->interrupt.kind)
		return;
	writer_str(out, "; waited for ");
	if (!cause->comm) {
		write_interrupt(out, &cause->interrupt, cause->handler);
		return;
	}
	write_escaped(out, cause->comm);
	if (cause->activity.state != PART_UNKNOWN) {
		writer_str(out, ", ");
		write_activity(out, &cause->activity);
	}
}
