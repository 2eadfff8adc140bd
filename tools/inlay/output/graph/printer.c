// SPDX-License-Identifier: GPL-2.0-only
/* Makes a line of each frame's opening and closing, and sends it on its way. */
#include "output/graph/printer.h"

#include <errno.h>

#include "output/graph/body.h"
#include "output/graph/error_origin.h"
#include "output/graph/stream.h"
#include "output/graph/task_spool.h"
#include "output/graph/values.h"
#include "util/containers/list.h"
#include "util/log.h"
#include "util/text/escape.h"

/* When top-level calls are printed one by one, a longer one loses its start. Some never close. */
#define MAX_CALL_TEXT ((size_t)32 << 20)

struct printed_task {
	struct list node;
	struct columns columns; /* of its latest line */
	uint64_t serial; /* of that line */
	uint64_t greatest_serial;
	const struct frame *unprinted; /* an added frame, which the next may yet be joined to */
	unsigned int nr_open, nr_traced_open;
	bool cut; /* the last top-level call had no exit */

	/* When top-level calls are printed one by one. */
	struct reorder lines;
	uint64_t nr_dropped;
	struct frame top;
	struct error_tracker errors;
};

struct graph_printer {
	struct sink sink;
	struct graph_printer_config config;
	bool by_call;
	struct column_layout layout;
	struct graph_stream stream;
	struct list tasks;
	struct writer call_text;
	int64_t nr_calls_printed;
};

static struct graph_printer *printer_of(struct sink *sink)
{
	return container_of(sink, struct graph_printer, sink);
}

static struct printed_task *state_of(struct graph_printer *printer, struct task *task)
{
	struct printed_task *state = task->cookie;

	if (!state && (state = calloc(1, sizeof(*state)))) {
		list_append(&printer->tasks, &state->node);
		task->cookie = state;
	}
	return state;
}

static void free_state(struct printed_task *state)
{
	list_remove(&state->node);
	writer_clear(&state->columns.text);
	reorder_clear(&state->lines);
	error_tracker_clear(&state->errors);
	free(state);
}

static void forget_task(struct sink *sink, struct task *task)
{
	if (task->cookie)
		free_state(take(task->cookie));
}

static struct reorder *lines_of(struct graph_printer *printer, const struct task *task)
{
	return printer->by_call ? &((struct printed_task *)task->cookie)->lines :
				  &printer->stream.lines;
}

/* Lines from here on take the columns and the place of @record. */
static void move_to(struct graph_printer *printer, struct printed_task *state,
		    const struct record *record)
{
	if (state->serial == record->serial)
		return;
	columns_take(&state->columns, &printer->layout, &record->event);
	state->serial = record->serial;
	state->greatest_serial = max(state->greatest_serial, record->serial);
}

static int drop_line(const struct ordered_line *line, const char *text, void *context)
{
	struct printed_task *state = context;

	state->nr_dropped++;
	return 0;
}

static int end_line(struct graph_printer *printer, const struct task *task, enum line_role role)
{
	struct printed_task *state = task->cookie;
	struct reorder *lines = lines_of(printer, task);
	struct ordered_line line = { .serial = state->serial,
				     .comm = task->comm,
				     .pid = task->pid,
				     .cpu = state->columns.cpu,
				     .role = role };
	int err = state->columns.text.err ?: reorder_add(lines, line);

	if (err || !printer->by_call || lines->text.len <= MAX_CALL_TEXT)
		return err;
	return reorder_drain(lines, lines->lines[lines->count / 2].serial + 1, drop_line, state);
}

static int print_opening(struct graph_printer *printer, struct task *task)
{
	struct printed_task *state = task->cookie;
	const struct frame *frame = take(state->unprinted);
	struct writer *out = &lines_of(printer, task)->text;

	if (!frame)
		return 0;
	columns_print_blank(out, &state->columns, frame->indent);
	body_print_opening(out, &printer->config.style, frame);
	return end_line(printer, task, ROLE_OTHER);
}

static int print_closing(struct graph_printer *printer, struct task *task, struct frame *frame)
{
	const struct printed_task *state = task->cookie;
	struct writer *out = &lines_of(printer, task)->text;
	int err = print_opening(printer, task);

	/* The cookie says that the frame has been closed with one that was joined to it. */
	if (frame->flags & FRAME_JOINED)
		frame->parent->cookie = frame->parent;
	if (err || frame->cookie)
		return err;
	columns_print_time(out, &state->columns, frame->total_ns, '~', frame->indent);
	body_print_closing(out, &printer->config.style, frame);
	return end_line(printer, task, ROLE_OTHER);
}

static int get_signature(const struct graph_printer *printer, const struct evidence *evidence,
			 const struct signature **ret)
{
	bool needed = printer->config.style.typed_retval ||
		      (evidence->entry && evidence->entry->event.args);

	*ret = NULL;
	return needed && evidence->symbol ?
		       symbols_signature(printer->config.symbols, evidence->symbol, ret) :
		       0;
}

/* Without @exit it is an entry, without @entry an exit, else a leaf. */
static int print_call(struct graph_printer *printer, struct task *task, const struct frame *frame,
		      const struct record *entry, const struct record *exit,
		      const struct signature *signature)
{
	struct graph_style style = printer->config.style;
	struct printed_task *state = task->cookie;
	struct writer *out = &lines_of(printer, task)->text;
	const struct event *timed = exit && exit->event.flags & EVENT_HAS_DURATION ? &exit->event :
										     NULL;

	move_to(printer, state, entry ?: exit);
	if (timed && style.own_times)
		columns_print_time(out, &state->columns, frame->total_ns, 0, frame->indent);
	else if (exit && exit->event.line)
		columns_print_copy(out, &state->columns, exit->event.line, frame->indent);
	else if (timed)
		columns_print_time(out, &state->columns, timed->duration_ns, 0, frame->indent);
	else
		columns_print_blank(out, &state->columns, frame->indent);

	/* As the kernel does, name an exit whose entry is not right above it on this CPU. */
	style.tail |= !entry && !exit->event.line &&
		      (exit->event.cpu != frame->cpu ||
		       printer->config.info->content & TRACE_EXITS_ONLY);
	body_print_call(out, &style, frame, entry ? &entry->event : NULL,
			exit ? &exit->event : NULL, signature);
	return end_line(printer, task, ROLE_CALL);
}

static int open_traced(struct graph_printer *printer, struct task *task, const struct frame *frame,
		       const struct evidence *evidence)
{
	struct printed_task *state = task->cookie;
	const struct signature *signature;

	state->nr_traced_open++;
	if (evidence->leaf || !evidence->entry)
		return 0;
	return get_signature(printer, evidence, &signature) ?:
		       print_call(printer, task, frame, evidence->entry, NULL, signature);
}

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct evidence *evidence)
{
	struct graph_printer *printer = printer_of(sink);
	struct printed_task *state = state_of(printer, task);
	int err;

	if (!state)
		return -ENOMEM;
	state->nr_open++;
	err = frame->flags & FRAME_JOINED ? 0 : print_opening(printer, task);
	if (err || frame->kind == FRAME_MARKER)
		return err;
	if (frame->kind == FRAME_TRACED)
		return open_traced(printer, task, frame, evidence);
	move_to(printer, state, evidence->first);
	state->unprinted = frame;
	return 0;
}

static int enter_call(struct sink *sink, struct task *task, const struct traced_call *call)
{
	struct printed_task *state = state_of(printer_of(sink), task);

	return state ? error_tracker_enter(&state->errors, call) : -ENOMEM;
}

static int leave_call(struct sink *sink, struct task *task, const struct traced_call *call)
{
	struct printed_task *state = task->cookie;

	return error_tracker_leave(&state->errors, printer_of(sink)->config.errors, call);
}

static int close_traced(struct graph_printer *printer, struct task *task, const struct frame *frame,
			const struct evidence *evidence)
{
	struct printed_task *state = task->cookie;
	const struct signature *signature;
	int err = get_signature(printer, evidence, &signature);

	if (!err && evidence->record)
		err = print_call(printer, task, frame, evidence->leaf ? evidence->entry : NULL,
				 evidence->record, signature);
	else
		state->serial = state->greatest_serial;

	if (!--state->nr_traced_open) {
		state->cut = !evidence->record;
		state->top = *frame;
		state->top.parent = NULL;
	}
	return err;
}

struct collection {
	struct graph_printer *printer;
	const struct error_origin *origin;
	bool wanted;
};

static int collect_line(const struct ordered_line *line, const char *text, void *context)
{
	const struct collection *collection = context;
	struct writer *out = &collection->printer->call_text;

	if (!collection->wanted)
		return 0;
	writer_bytes(out, text, line->len - 1);
	if (collection->origin->error && line->role == ROLE_CALL &&
	    line->serial == collection->origin->serial)
		error_origin_print(out, &collection->printer->config.style, collection->origin);
	writer_char(out, '\n');
	return out->err;
}

static int deliver_call(struct graph_printer *printer, struct task *task)
{
	const struct graph_printer_config *config = &printer->config;
	struct printed_task *state = task->cookie;
	struct collection collection = { printer, &state->errors.found,
					 state->top.function &&
						 (!config->errors || state->errors.found.error) };
	struct writer *text = &printer->call_text;
	struct frame top = state->top;
	int err;

	text->len = 0;
	if (state->nr_dropped && collection.wanted) {
		log_warning("a call of %s is too long to keep: its first %llu lines are left out\n"
			    "narrow it with -G, -g or --graph-opts depth=",
			    top.function->name, (unsigned long long)state->nr_dropped);
		writer_str(text, "...\n");
	}
	err = reorder_drain(&state->lines, UINT64_MAX, collect_line, &collection);
	state->top.function = NULL;
	state->errors.found.error = 0;
	state->nr_dropped = 0;
	if (err || !collection.wanted)
		return err;

	printer->nr_calls_printed++;
	if (config->take_call)
		return config->take_call(&(struct printed_call){ task, &top, text->data,
								 text->len },
					 config->context);
	task_title_print(config->out, task->comm, task->pid);
	writer_bytes(config->out, text->data, text->len);
	return config->out->err;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct evidence *evidence)
{
	struct graph_printer *printer = printer_of(sink);
	struct printed_task *state = task->cookie;
	int err = 0;

	if (frame->kind == FRAME_TRACED)
		err = close_traced(printer, task, frame, evidence);
	else if (frame->kind != FRAME_MARKER)
		err = print_closing(printer, task, frame);
	if (err || --state->nr_open)
		return err;
	if (printer->by_call)
		return deliver_call(printer, task);
	return printer->stream.spool && state->cut ? end_line(printer, task, ROLE_CUT) : 0;
}

static int print_plain(struct graph_printer *printer, const struct record *record)
{
	const struct graph_style *style = &printer->config.style;
	const struct event *event = &record->event;
	struct reorder *lines = &printer->stream.lines;

	if (printer->by_call ||
	    (event->flags & EVENT_BANNER && (style->filtered || style->per_task)))
		return 0;
	if (event->type == EVENT_LOST && event->nr_lost)
		writer_printf(&lines->text, "CPU:%u [LOST %llu EVENTS]", event->cpu,
			      (unsigned long long)event->nr_lost);
	else if (event->type == EVENT_LOST)
		writer_printf(&lines->text, "CPU:%u [LOST EVENTS]", event->cpu);
	else if (event->line)
		escape_terminal(&lines->text, event->line->data, event->line->len);
	return reorder_add(lines, (struct ordered_line){ .serial = record->serial,
							 .role = event->flags & EVENT_JOINED ?
									 ROLE_SEQUEL :
									 ROLE_OTHER });
}

static int print_text(struct sink *sink, struct task *task, const struct record *record, int indent)
{
	struct graph_printer *printer = printer_of(sink);
	const struct event *event = &record->event;
	struct printed_task *state;
	struct writer *out;
	int err;

	if (!task)
		return print_plain(printer, record);
	state = state_of(printer, task);
	if (!state)
		return -ENOMEM;
	err = print_opening(printer, task);
	if (err || (printer->by_call && !state->nr_open))
		return err;

	out = &lines_of(printer, task)->text;
	move_to(printer, state, record);
	if (event->line && event->line->head.end)
		columns_print_copy(out, &state->columns, event->line, indent);
	else if (event->flags & EVENT_HAS_DURATION)
		columns_print_time(out, &state->columns, event->duration_ns, 0, indent);
	else
		columns_print_blank(out, &state->columns, indent);
	body_print_other(out, &printer->config.style, event);
	return end_line(printer, task, ROLE_OTHER);
}

static int advance(struct sink *sink, uint64_t serial)
{
	return graph_stream_advance(&printer_of(sink)->stream, serial);
}

static int show(struct sink *sink)
{
	return graph_stream_show(&printer_of(sink)->stream);
}

int graph_printer_new(const struct graph_printer_config *config, struct graph_printer **ret)
{
	struct graph_printer *printer __cleanup(graph_printer_release) = calloc(1,
										sizeof(*printer));
	const struct graph_style *style = &config->style;
	bool is_text = config->info->format == FORMAT_TEXT;
	bool names_tasks = is_text ? config->info->content & TRACE_HAS_TASK : style->verbose;

	if (!printer)
		return -ENOMEM;
	list_init(&printer->tasks);
	printer->config = *config;
	printer->by_call = config->take_call || config->errors;
	printer->sink = (struct sink){ .open = open_frame,
				       .close = close_frame,
				       .forget = forget_task,
				       .enter = config->errors ? enter_call : NULL,
				       .leave = config->errors ? leave_call : NULL,
				       .wants_evidence = true,
				       .text = print_text,
				       .advance = advance,
				       .idle = config->take_call ? NULL : show };
	column_layout_init(&printer->layout, style, config->info);
	printer->stream = (struct graph_stream){ .out = config->out,
						 .layout = &printer->layout,
						 .makes_banners = (!is_text || style->filtered) &&
								  !names_tasks };

	if (style->per_task && !printer->by_call && task_spool_new(&printer->stream.spool))
		return -ENOMEM;
	if (!is_text && !printer->by_call)
		columns_print_header(config->out, &printer->layout);
	*ret = take(printer);
	return 0;
}

void graph_printer_free(struct graph_printer *printer)
{
	if (!printer)
		return;
	for (struct list *node = printer->tasks.next, *next; node != &printer->tasks; node = next) {
		next = node->next;
		free_state(container_of(node, struct printed_task, node));
	}
	graph_stream_clear(&printer->stream);
	writer_clear(&printer->call_text);
	free(printer);
}

struct sink *graph_printer_sink(struct graph_printer *printer)
{
	return &printer->sink;
}

int64_t graph_printer_finish(struct graph_printer *printer)
{
	return graph_stream_finish(&printer->stream) ?: printer->nr_calls_printed;
}
