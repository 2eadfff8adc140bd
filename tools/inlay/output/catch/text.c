// SPDX-License-Identifier: GPL-2.0-only
/* Spikes for people to read. */
#include "output/catch/catch.h"

#include <inttypes.h>

#include "output/catch/words.h"
#include "output/words.h"
#include "util/log.h"
#include "util/text/units.h"

/* Of a spike's duration, the share from which a part has its stack, and from which it has a line. */
#define STACK_PERCENT 20
#define LINE_PERCENT 2
#define MAX_PART_LINES 6
#define TIME_WIDTH 9
#define NAME_WIDTH 40
/* Where an agent's parts begin, relative to the part that waited for it. */
#define STEP 4
#define MAX_INDENT 24U

struct page {
	struct writer *out;
	const struct explained_spike *explanation;
};

static void write_frame(struct writer *out, const struct stack_frame *frame, size_t indent)
{
	const char *mark = frame_mark(frame->kind, frame->flags);
	size_t width = strlen(frame->function->name) + (mark ? strlen(mark) + strlen(" ()") : 0);

	writer_repeat(out, ' ', indent);
	write_escaped(out, frame->function->name);
	if (mark)
		writer_printf(out, " (%s)", mark);
	if (frame->position.file) {
		writer_repeat(out, ' ', NAME_WIDTH - min(width, NAME_WIDTH - 1UL));
		write_position(out, frame->position);
	}
	writer_char(out, '\n');
}

/* The helpers that are inlined past the focus would double the length. The JSON has them. */
static void write_stack(struct writer *out, const struct wait_stack *stack, size_t indent)
{
	for (size_t i = stack->first; i < stack->nr_frames; i++) {
		if (i <= stack->focus || stack->frames[i].kind != FRAME_INLINE)
			write_frame(out, &stack->frames[i], indent);
	}
}

static void write_time(struct writer *out, uint64_t ns, size_t indent)
{
	writer_printf(out, "%*s  ", (int)(indent + TIME_WIDTH), format_ns(ns).text);
}

static void write_count(struct writer *out, const struct wait_part *part)
{
	if (part->state == PART_RUNNING || part->is_sampled)
		writer_printf(out, " [%s%" PRIu64 " sample%s]",
			      part->is_sampled ? "estimated from " : "", part->nr_samples,
			      plural(part->nr_samples));
	else if (part->count > 1)
		writer_printf(out, " [%" PRIu64 " times]", part->count);
}

static bool has_share(const struct page *page, const struct wait_part *part, unsigned int percent)
{
	for (size_t i = 0; i < page->explanation->chain_length; i++) {
		if (page->explanation->chain[i] == part)
			return true;
	}
	return part->ns * 100 >= page->explanation->duration_ns * percent;
}

static void write_parts(const struct page *page, const struct wait_part *parts, size_t count,
			size_t indent);

static void write_agent(const struct page *page, const struct wait_part *part, size_t indent)
{
	const struct wait_agent *agent = part->by;
	size_t text_indent = indent + TIME_WIDTH + 2;
	struct writer *out = page->out;
	bool wakes = agent->role == AGENT_WOKE || agent->role == AGENT_HELD;

	writer_repeat(out, ' ', text_indent);
	write_agent_words(out, part, "");
	/* The idle task's own time says nothing, unless interrupts took it. */
	if (agent_is_idle(agent) && !(agent->nr_parts && agent->parts[0].state == PART_IRQ)) {
		writer_char(out, '\n');
		return;
	}
	if (wakes && agent->stack.nr_frames) {
		writer_str(out,
			   agent->role == AGENT_HELD ? ", which released it in\n" : ", from\n");
		write_stack(out, &agent->stack, text_indent + 2);
		if (agent->nr_parts) {
			writer_repeat(out, ' ', text_indent);
			writer_str(out, "and until then was\n");
		}
	} else {
		writer_str(out, agent->nr_parts ? ", which meanwhile was\n" : "\n");
	}
	write_parts(page, agent->parts, agent->nr_parts, min(indent + STEP, MAX_INDENT));
}

static void write_part(const struct page *page, const struct wait_part *part, size_t indent)
{
	bool in_full = has_share(page, part, STACK_PERCENT);
	struct writer *out = page->out;

	write_time(out, part->ns, indent);
	write_part_words(out, part);
	if (!in_full || !part->by)
		write_agent_words(out, part, ", ");
	write_count(out, part);
	writer_char(out, '\n');
	if (!in_full)
		return;
	/* A single frame is in the line above. */
	if (part->stack.nr_frames > 1)
		write_stack(out, &part->stack, indent + TIME_WIDTH + 4);
	if (part->by)
		write_agent(page, part, indent);
}

static void write_parts(const struct page *page, const struct wait_part *parts, size_t count,
			size_t indent)
{
	uint64_t rest_ns = 0;
	size_t nr_rest = 0;

	for (size_t i = 0; i < count; i++) {
		bool is_only_rest = i + 1 == count && !nr_rest;

		if (has_share(page, &parts[i], i < MAX_PART_LINES ? LINE_PERCENT : STACK_PERCENT) ||
		    is_only_rest) {
			write_part(page, &parts[i], indent);
		} else {
			rest_ns += parts[i].ns;
			nr_rest++;
		}
	}
	if (!nr_rest)
		return;
	write_time(page->out, rest_ns, indent);
	writer_printf(page->out, "in %zu shorter part%s\n", nr_rest, plural(nr_rest));
}

void catch_write_spike(struct writer *out, const struct explained_spike *explanation)
{
	write_conclusion(out, explanation, "\n");
	writer_str(out, "\n\n");
	write_parts(&(struct page){ out, explanation }, explanation->parts, explanation->nr_parts,
		    0);
	writer_char(out, '\n');
}

void catch_warn_stuck(const struct explained_spike *explanation)
{
	struct writer text __cleanup(writer_clear) = {};

	write_conclusion(&text, explanation, " ");
	log_warning("%s", writer_string(&text) ?: "a call is stuck");
}

static void write_totals(struct writer *out, const struct watch_totals *totals)
{
	writer_printf(out, "%" PRIu64 " call%s seen", totals->nr_calls, plural(totals->nr_calls));
	if (totals->threshold_ns)
		writer_printf(out, ", %" PRIu64 " above %s", totals->nr_slow,
			      format_ns(totals->threshold_ns).text);
	else
		writer_str(out, ", too few to learn the percentile");
	if (totals->nr_unexplained)
		writer_printf(out, "; %" PRIu64 " came too fast to be explained",
			      totals->nr_unexplained);
	if (totals->nr_own)
		writer_printf(out, "; %" PRIu64 " only waited for a CPU that inlay had",
			      totals->nr_own);
	writer_str(out, ".\n");
}

void catch_write_summary(struct writer *out, const struct catch_summary *summary)
{
	if (summary->totals)
		write_totals(out, summary->totals);
	if (summary->causes->count)
		writer_printf(out, "\n%7s %*s %*s  cause\n", "spikes", TIME_WIDTH, "total",
			      TIME_WIDTH, "longest");
	for (size_t i = 0; i < summary->causes->count; i++) {
		const struct spike_cause *cause = summary->causes->items[i];

		writer_printf(out, "%7" PRIu64 " %*s %*s  ", cause->nr_spikes, TIME_WIDTH,
			      format_ns(cause->total_ns).text, TIME_WIDTH,
			      format_ns(cause->longest_ns).text);
		write_cause(out, cause);
		writer_char(out, '\n');
	}
}
