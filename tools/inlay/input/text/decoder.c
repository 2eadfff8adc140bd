// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/decoder.h"

#include <inttypes.h>

#include "input/text/fast.h"
#include "input/text/lookahead.h"
#include "input/text/parse.h"
#include "util/log.h"

#define BANNER_RULE_LENGTH 42
#define CHAIN_SEPARATOR " > "

enum irq_state {
	IRQ_NONE,
	IRQ_ANNOUNCED, /* by an arrow; the handler's entry is next */
	IRQ_RUNNING,
};

struct cpu {
	struct task_id task;
	bool seen;
	uint8_t irq; /* enum irq_state */
	int16_t irq_depth;
};

struct text_decoder {
	struct text_context *context;
	struct text_fast *fast;
	struct text_lookahead *lookahead;

	bool has_calls, has_omission, has_section;
	struct task_id section; /* from "# task:" */
	size_t marker_left; /* how long a comment that is still open can go on */
	uint64_t last_rule; /* its line number */
	int64_t banner_cpu;

	unsigned int nr_cpus;
	struct cpu cpus[MAX_CPUS];
};

struct text_decoder *text_decoder_new(struct text_context *context)
{
	struct text_decoder *decoder __cleanup(memory_release) = calloc(1, sizeof(*decoder));

	if (!decoder)
		return NULL;
	decoder->context = context;
	decoder->banner_cpu = -1;
	decoder->fast = text_fast_new(context->info);
	return decoder->fast ? take(decoder) : NULL;
}

void text_decoder_free(struct text_decoder *decoder)
{
	if (!decoder)
		return;
	text_fast_free(decoder->fast);
	lookahead_free(decoder->lookahead);
	free(decoder);
}

static int refuse_limit(const struct text_decoder *decoder, const char *what, int limit,
			const char *unit)
{
	const struct text_context *context = decoder->context;

	return log_fail(-E2BIG, "%s:%" PRIu64 ": %s is past the limit of %d %s",
			context->stream->name, context->number, what, limit, unit);
}

static struct event *add_event(struct text_decoder *decoder, enum event_type type)
{
	struct text_context *context = decoder->context;
	struct event *event = &context->batch.events[context->batch.count++];

	*event = (struct event){ .type = type, .pid = PID_UNKNOWN, .place = context->number };
	return event;
}

/* For the event added last. */
static struct event_line *add_line(struct text_decoder *decoder, struct slice text)
{
	struct text_batch *batch = &decoder->context->batch;
	struct event_line *line = &batch->lines[batch->count - 1];

	*line = (struct event_line){ .data = text.at, .len = slice_len(text) };
	batch->events[batch->count - 1].line = line;
	return line;
}

static void add_parsed_line(struct text_decoder *decoder, const struct text_line *line)
{
	const char *start = line->text.at;
	struct event_line *kept;

	if (!decoder->context->batch.keep_lines)
		return;
	kept = add_line(decoder, line->text);
	kept->duration = span_of(line->duration, start);
	kept->indent = span_of(line->indent, start);
	kept->head = span_of(line->body.head, start);
	/* In trace-cmd's raw form it is one of the fields, and stays with them. */
	if (!slice_empty(line->body.site.text) && line->body.site.text.at >= line->body.head.end)
		kept->retaddr = span_of(line->body.site.text, start);
	kept->retval = span_of(line->body.retval_text, start);
	if (decoder->context->survey.flat)
		kept->indent.start = kept->indent.end;
}

static void add_text(struct text_decoder *decoder, const struct text_line *line, unsigned int flags)
{
	if (!decoder->context->batch.keep_lines)
		return;
	add_event(decoder, EVENT_TEXT)->flags = flags;
	add_line(decoder, line->text);
}

static struct cpu *use_cpu(struct text_decoder *decoder, unsigned int number)
{
	decoder->nr_cpus = max(decoder->nr_cpus, number + 1);
	return &decoder->cpus[number];
}

static int find_first_task(struct text_decoder *decoder, unsigned int number)
{
	const struct text_context *context = decoder->context;
	struct cpu *cpu = &decoder->cpus[number];
	int err = 0;

	cpu->seen = true;
	cpu->task = (struct task_id){ .pid = PID_UNKNOWN };
	if (!context->stream->is_file || decoder->has_omission)
		return 0;
	if (!decoder->lookahead)
		err = lookahead_new(context->stream, &context->survey.wrapping,
				    &decoder->lookahead);
	if (err)
		return err;
	return lookahead_first_task(decoder->lookahead, number, &cpu->task);
}

/* Points *@ret at the line's task; at @own, if the line names it. */
static int find_task(struct text_decoder *decoder, const struct text_line *line,
		     struct task_id *own, const struct task_id **ret)
{
	struct cpu *cpu = use_cpu(decoder, line->cpu);

	if (line->columns & COLUMN_TASK) {
		*ret = own;
		return text_refs_task(&line->task, own);
	}
	*ret = decoder->has_section ? &decoder->section : &cpu->task;
	return decoder->has_section || cpu->seen ? 0 : find_first_task(decoder, line->cpu);
}

/* Where the kernel draws arrows around a handler, they stand in for the flags column. */
static void follow_irq(struct cpu *cpu, struct event *event)
{
	bool leaves = event->depth <= cpu->irq_depth;

	if (cpu->irq == IRQ_ANNOUNCED) {
		event->flags |= event->type == EVENT_EXIT ? 0 : EVENT_HARDIRQ;
		cpu->irq_depth = event->depth;
		cpu->irq = event->type == EVENT_ENTRY ? IRQ_RUNNING : IRQ_NONE;
	} else if (cpu->irq == IRQ_RUNNING) {
		if (!leaves || (event->type == EVENT_EXIT && event->depth == cpu->irq_depth))
			event->flags |= EVENT_HARDIRQ;
		if (leaves)
			cpu->irq = IRQ_NONE;
	}
}

static struct slice next_link(struct slice *chain)
{
	/* No name is empty. */
	const char *separator = slice_find((struct slice){ chain->at + 1, chain->end },
					   CHAIN_SEPARATOR);
	struct slice name = { chain->at, separator ?: chain->end };

	chain->at = separator ? separator + strlen(CHAIN_SEPARATOR) : chain->end;
	if (slice_ends(name, "()") && slice_len(name) > strlen("()"))
		name.end -= strlen("()");
	return name;
}

/* One event a name: outermost first on opening, and innermost first on closing. */
static int add_chain(struct text_decoder *decoder, struct event *first, struct slice chain)
{
	size_t count = 0;

	while (!slice_empty(chain)) {
		struct slice name = next_link(&chain);
		int err;

		if (count == MAX_STACK_DEPTH)
			return refuse_limit(decoder, "the chain", MAX_STACK_DEPTH, "levels");
		if (count) {
			*add_event(decoder, first->type) = *first;
			first[count].flags |= EVENT_JOINED;
		}
		err = text_refs_func(name, &first[count++].func);
		if (err)
			return err;
	}
	for (size_t i = 0; first->type == EVENT_FRAME_CLOSE && i < count / 2; i++) {
		const struct func_ref *outer = first[i].func;

		first[i].func = first[count - 1 - i].func;
		first[count - 1 - i].func = outer;
	}
	return 0;
}

static struct event *add_owned(struct text_decoder *decoder, const struct text_line *line,
			       enum event_type type, const struct task_id *task)
{
	struct event *event = add_event(decoder, type);
	bool has_depth = !decoder->context->survey.flat && line->depth < MAX_STACK_DEPTH;

	event->flags = line->body.flags;
	event->depth = has_depth ? line->depth : DEPTH_UNKNOWN;
	event->cpu = line->cpu;
	event->pid = task->pid;
	event->comm = task->comm;
	event->time_ns = line->time_ns;
	event->duration_ns = line->duration_ns;
	add_parsed_line(decoder, line);
	return event;
}

static int decode_frame(struct text_decoder *decoder, struct slice raw,
			const struct text_line *line)
{
	struct text_context *context = decoder->context;
	const struct task_id *task;
	struct event *event;
	struct task_id own;
	int err;

	if (line->depth >= MAX_STACK_DEPTH)
		return refuse_limit(decoder, "the stack", MAX_STACK_DEPTH, "levels");
	err = find_task(decoder, line, &own, &task);
	if (err)
		return err;
	decoder->has_calls = true;
	context->info->content |= line_content(line);
	event = add_owned(decoder, line, (enum event_type)line->body.kind, task);
	if (!line_is_call(line))
		return add_chain(decoder, event, line->body.function);
	follow_irq(&decoder->cpus[line->cpu], event);
	event->retval = line->body.retval;
	if (text_refs_func(line->body.function, &event->func) ||
	    text_refs_site(&line->body, &event->site))
		return -ENOMEM;
	/* The fast path knows nothing of prefixes, cleaned text, lost indentation or arrows. */
	if (line->text.at != raw.at || context->survey.flat || decoder->cpus[line->cpu].irq)
		return 0;
	return text_fast_learn(decoder->fast, line, task);
}

static int decode_comment(struct text_decoder *decoder, const struct text_line *line)
{
	enum line_kind kind = line->body.kind;
	struct cpu *cpu = use_cpu(decoder, line->cpu);
	const struct task_id *task;
	struct task_id own;
	int err;

	if (kind == LINE_IRQ_BEGIN && !cpu->irq) {
		cpu->irq = IRQ_ANNOUNCED;
		text_fast_forget(decoder->fast);
	}
	if (line->body.unclosed && slice_len(line->body.head) < MAX_MARKER_LENGTH)
		decoder->marker_left = MAX_MARKER_LENGTH;
	if (!decoder->context->batch.keep_lines)
		return 0;
	err = find_task(decoder, line, &own, &task);
	if (!err)
		add_owned(decoder, line, EVENT_COMMENT, task);
	return err;
}

/*
 * A marker may hold newlines, and the kernel closes the comment only after the last. What looks
 * like a call in there is forged, or else the comment's end was cut off: a frame neither way.
 */
static int continue_marker(struct text_decoder *decoder, const struct text_line *line)
{
	struct text_context *context = decoder->context;
	bool closes = slice_ends(slice_trim(line->text), "*/");

	decoder->marker_left -= min(decoder->marker_left, slice_len(line->text) + 1);
	if (closes)
		decoder->marker_left = 0;
	add_text(decoder, line, EVENT_JOINED);
	if (!line_is_frame(line) && line->body.kind != LINE_BANNER)
		return 0;
	return bad_lines_add(&context->bad, context->number, line->text,
			     "lies in a comment that an earlier line left open");
}

/* Without a CPU column all lines count as CPU 0's. */
static unsigned int banner_cpu(struct text_decoder *decoder, const struct text_line *line)
{
	const struct trace_info *info = decoder->context->info;

	if (info->content & (TRACE_HAS_CPU | TRACE_HAS_TASK) || !info->content)
		return line->cpu;
	if (decoder->banner_cpu >= 0 && decoder->banner_cpu != (int64_t)line->cpu &&
	    !decoder->context->warned_of_cpus) {
		decoder->context->warned_of_cpus = true;
		log_warning("%s:%" PRIu64
			    ": several CPUs ran, but no column tells their lines apart, "
			    "so stacks may be mixed up\n"
			    "record with the funcgraph-cpu or the funcgraph-proc option",
			    info->name, decoder->context->number);
	}
	decoder->banner_cpu = line->cpu;
	return 0;
}

static int decode_banner(struct text_decoder *decoder, const struct text_line *line)
{
	unsigned int number = banner_cpu(decoder, line);
	struct cpu *cpu = use_cpu(decoder, number);
	struct task_id previous;
	struct event *event;

	if (text_refs_task(&line->task, &previous) || text_refs_task(&line->next_task, &cpu->task))
		return -ENOMEM;
	cpu->seen = true;
	cpu->irq = IRQ_NONE;
	event = add_event(decoder, EVENT_SWITCH);
	event->cpu = number;
	event->pid = previous.pid;
	event->comm = previous.comm;
	event->other_pid = cpu->task.pid;
	add_text(decoder, line, EVENT_BANNER);
	return 0;
}

static void decode_loss(struct text_decoder *decoder, const struct text_line *line)
{
	struct event *event = add_event(decoder, EVENT_LOST);

	event->cpu = decoder->context->info->content & TRACE_HAS_CPU || !decoder->has_calls ?
			     line->cpu :
			     0;
	event->nr_lost = line->nr_lost;
	use_cpu(decoder, line->cpu)->irq = IRQ_NONE;
}

/* Banners may be among the lines left out, so no CPU's task is known any more. */
static void decode_omission(struct text_decoder *decoder)
{
	struct text_context *context = decoder->context;

	add_event(decoder, EVENT_OMITTED);
	if (!context->warned_of_omission)
		log_warning("%s:%" PRIu64
			    ": lines are left out; at each such place, all stacks end",
			    context->stream->name, context->number);
	context->warned_of_omission = true;
	if (!decoder->has_calls)
		return;
	decoder->has_omission = true;
	for (unsigned int i = 0; i < decoder->nr_cpus; i++)
		decoder->cpus[i] = (struct cpu){ .task.pid = PID_UNKNOWN };
	decoder->nr_cpus = 0;
	text_fast_forget(decoder->fast);
}

static bool is_unterminated(const struct text_context *context, struct slice raw)
{
	return raw.end == context->stream->data;
}

/* What a damaged line stood for is missing, and a later call could get a false parent by it. */
static int decode_bad_line(struct text_decoder *decoder, struct slice raw,
			   const struct text_line *line, enum line_kind kind)
{
	struct text_context *context = decoder->context;
	const char *cause = "is no part of a trace";

	if (kind == LINE_DAMAGED && !decoder->has_calls) {
		cause = "is cut or damaged";
	} else if (kind == LINE_DAMAGED && is_unterminated(context, raw)) {
		cause = "is cut short";
		context->info->is_cut = true;
	} else if (kind == LINE_DAMAGED) {
		cause = "is damaged, so the stacks end there";
		add_event(decoder, EVENT_OMITTED);
	}
	add_text(decoder, line, 0);
	return bad_lines_add(&context->bad, context->number, line->text, cause);
}

/* A last line that lost just its comment, or a first one that lost its start, still parses. */
static bool is_cut(const struct text_context *context, struct slice raw,
		   const struct text_line *line)
{
	unsigned int content = context->info->content;

	if (context->number == context->survey.cut_line)
		return true;
	return is_unterminated(context, raw) && line->body.kind != LINE_EXIT &&
	       (content & (TRACE_HAS_SITES | TRACE_ANNOTATED)) == TRACE_HAS_SITES &&
	       !slice_find(line->text, "*/");
}

static enum line_kind kind_in_context(const struct text_context *context, struct slice raw,
				      const struct text_line *line)
{
	enum line_kind kind = line->body.kind;

	if (line_has_owner(line) && line_rank(line) < context->survey.rank)
		return line->columns ? LINE_DAMAGED : LINE_UNKNOWN;
	/* trace-cmd's line reads well without its left columns, but not among lines that have them. */
	if (line_is_frame(line) && (line->columns & COLUMN_EVENT) &&
	    (context->survey.content & ~line_content(line) & (TRACE_HAS_TASK | TRACE_HAS_CPU)))
		return LINE_DAMAGED;
	if (kind == LINE_BLANK && !slice_empty(line->text) && is_unterminated(context, raw))
		return LINE_DAMAGED;
	return line_is_call(line) && is_cut(context, raw, line) ? LINE_DAMAGED : kind;
}

static unsigned int banner_flag(struct text_decoder *decoder, const struct text_line *line)
{
	uint64_t number = decoder->context->number;

	if (line->body.kind == LINE_RULE && slice_len(slice_trim(line->text)) == BANNER_RULE_LENGTH)
		decoder->last_rule = number;
	else if (line->body.kind != LINE_BLANK || !decoder->last_rule ||
		 decoder->last_rule + 1 != number)
		return 0;
	return EVENT_BANNER;
}

int text_decode(struct text_decoder *decoder, struct slice raw, const struct text_line *line)
{
	enum line_kind kind = kind_in_context(decoder->context, raw, line);

	if (decoder->marker_left)
		return continue_marker(decoder, line);
	if (kind >= LINE_DAMAGED)
		return decode_bad_line(decoder, raw, line, kind);
	if (line->cpu >= MAX_CPUS && kind != LINE_OMITTED)
		return refuse_limit(decoder, "the CPU number", MAX_CPUS, "CPUs");
	if (line_is_frame(line))
		return decode_frame(decoder, raw, line);
	if (line_has_owner(line))
		return decode_comment(decoder, line);
	if (kind == LINE_BANNER)
		return decode_banner(decoder, line);
	if (kind == LINE_LOST)
		decode_loss(decoder, line);
	else if (kind == LINE_OMITTED)
		decode_omission(decoder);
	add_text(decoder, line, banner_flag(decoder, line));
	if (kind != LINE_TASK)
		return 0;
	decoder->has_section = true;
	text_fast_forget(decoder->fast);
	return text_refs_task(&line->task, &decoder->section);
}

int text_decode_familiar(struct text_decoder *decoder)
{
	struct text_context *context = decoder->context;

	if (decoder->marker_left || context->number < context->survey.cut_line)
		return 0;
	return text_fast_read(decoder->fast, context->stream, &context->batch, &context->number);
}
