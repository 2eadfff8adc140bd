// SPDX-License-Identifier: GPL-2.0-only
/* report --error --brief: for each kind of failure, its stack and the lines to blame. */
#include <errno.h>
#include <inttypes.h>

#include "output/errors/errors.h"
#include "output/errors/words.h"
#include "output/graph/body.h"
#include "util/text/escape.h"
#include "util/text/units.h"

#define MAX_CANDIDATES 4
#define MAX_NAME_COLUMN 48

struct brief {
	struct writer *out;
	const struct errors_style *style;
	unsigned int indent;
};

static void print_text(const struct brief *brief, const char *text)
{
	escape_terminal(brief->out, text, strlen(text));
}

static void begin_line(const struct brief *brief, unsigned int indent)
{
	writer_repeat(brief->out, ' ', brief->indent + indent);
}

static const char *mark_of(const struct path_frame *frame)
{
	if (frame->is_inlined)
		return " (inline)";
	if (frame->is_untraced)
		return " (untraced)";
	return frame->is_inferred ? " (inferred)" : "";
}

static size_t name_width(const struct path_frame *frame)
{
	return strlen(frame->function->name) + strlen(mark_of(frame));
}

static void print_name(const struct brief *brief, const struct path_frame *frame)
{
	print_text(brief, frame->function->name);
	if (!*mark_of(frame))
		return;
	body_highlight(brief->out, brief->style->graph, HIGHLIGHT_ASIDE);
	writer_str(brief->out, mark_of(frame));
	body_highlight(brief->out, brief->style->graph, HIGHLIGHT_NONE);
}

static void print_stack(const struct brief *brief, const struct explanation *explanation)
{
	const struct path_frame *end = explanation->stack + explanation->depth;
	size_t column = 0;

	for (const struct path_frame *frame = explanation->stack; frame < end; frame++)
		column = max(column, min(name_width(frame), (size_t)MAX_NAME_COLUMN));
	for (const struct path_frame *frame = explanation->stack; frame < end; frame++) {
		begin_line(brief, 2);
		print_name(brief, frame);
		if (frame->position.file) {
			writer_repeat(brief->out, ' ', 2 + column - min(column, name_width(frame)));
			body_print_position(brief->out, &frame->position);
		}
		writer_char(brief->out, '\n');
	}
}

static bool is_same_call(const struct path_frame *a, const struct path_frame *b)
{
	return a->function == b->function && a->position.file == b->position.file &&
	       a->position.line == b->position.line;
}

/* The callers of @line, back to the one in which it leaves the stack that is printed. */
static void print_callers(const struct brief *brief, const struct explanation *explanation,
			  const struct blamed_line *line)
{
	size_t shared = 0;

	while (shared + 1 < min(line->nr_frames, explanation->depth) &&
	       is_same_call(&line->frames[shared], &explanation->stack[shared]))
		shared++;
	for (size_t i = line->nr_frames - 1; i-- > shared;) {
		writer_str(brief->out, " < ");
		print_text(brief, line->frames[i].function->name);
		if (line->frames[i].position.file)
			writer_printf(brief->out, ":%u", line->frames[i].position.line);
	}
}

static void print_remark(const struct brief *brief, const struct blamed_line *line)
{
	static const char *const remarks[] = {
		[CANDIDATE_FAULT] = ", where an access to memory faults",
		[CANDIDATE_VALUE] = ", which reads or computes the error",
		[CANDIDATE_CALL] = ", which gets the error from a function that is not traced",
	};

	if (remarks[line->kind])
		writer_str(brief->out, remarks[line->kind]);
	if (!line->tested.function)
		return;
	writer_str(brief->out, line->tested.kind ? ", after " : ", on the result of ");
	print_text(brief, line->tested.function->name);
	writer_str(brief->out, line->tested.kind ? "() returned " : "()");
	say_result(brief->out, &line->tested);
	if (line->tested.kind && line->tested.is_inferred)
		writer_str(brief->out, " (inferred)");
}

static void print_source_line(const struct brief *brief, const struct source_file *file,
			      unsigned int number, size_t margin)
{
	const char *text = source_line(file, number);

	if (!text || !*text)
		return;
	begin_line(brief, 2);
	writer_printf(brief->out, "%6u\t", number);
	print_text(brief, text + min(margin, strspn(text, "\t")));
	writer_char(brief->out, '\n');
}

static int print_source(const struct brief *brief, const struct blamed_line *line)
{
	unsigned int first = blamed_frame(line)->position.line, last = max(first, line->last_line);
	const struct source_file *file;
	size_t margin = SIZE_MAX;
	int err = errors_find_source(brief->style, blamed_frame(line), &file);

	if (err || !file)
		return err;
	for (unsigned int number = first; number <= last; number++) {
		const char *text = source_line(file, number);

		if (text && *text == '\t')
			margin = min(margin, strspn(text, "\t"));
	}
	for (unsigned int number = first; number <= last; number++)
		print_source_line(brief, file, number, margin);
	if (line->case_line) {
		print_source_line(brief, file, line->case_line - 1, margin);
		print_source_line(brief, file, line->case_line, margin);
	}
	return 0;
}

static int print_line(const struct brief *brief, const struct explanation *explanation,
		      const struct blamed_line *line)
{
	const struct path_frame *frame = blamed_frame(line);

	begin_line(brief, 2);
	body_highlight(brief->out, brief->style->graph, HIGHLIGHT_ERROR);
	if (frame->position.file)
		body_print_position(brief->out, &frame->position);
	else
		writer_str(brief->out, "somewhere");
	body_highlight(brief->out, brief->style->graph, HIGHLIGHT_NONE);
	writer_str(brief->out, " in ");
	print_text(brief, frame->function->name);
	print_callers(brief, explanation, line);
	print_remark(brief, line);
	writer_char(brief->out, '\n');
	return print_source(brief, line);
}

static int print_verdict(const struct brief *brief, const struct explanation *explanation)
{
	struct writer doubt __cleanup(writer_clear) = {};
	size_t count = explanation->nr_candidates;

	say_doubt(&doubt, explanation);
	if (!writer_string(&doubt))
		return -ENOMEM;
	begin_line(brief, 0);
	if (count == 1)
		writer_str(brief->out, "The line");
	else if (count && !doubt.len)
		writer_printf(brief->out, "One of %zu lines, the likeliest first", count);
	else if (count)
		writer_printf(brief->out, "Perhaps one of %zu lines, but ", count);
	else if (explanation->lead)
		writer_str(brief->out, "Perhaps this line, but ");
	else
		writer_str(brief->out, "The line cannot be told: ");
	print_text(brief, doubt.data);
	writer_str(brief->out, count || explanation->lead ? ":\n" : ".\n");
	return 0;
}

static int print_explanation(struct brief brief, const struct explanation *explanation)
{
	size_t count = min(explanation->nr_candidates, (size_t)MAX_CANDIDATES);
	int err;

	print_stack(&brief, explanation);
	err = print_verdict(&brief, explanation);
	if (!err && explanation->lead)
		err = print_line(&brief, explanation, explanation->lead);
	for (size_t i = 0; i < count && !err; i++)
		err = print_line(&brief, explanation, &explanation->candidates[i]);
	if (count < explanation->nr_candidates) {
		begin_line(&brief, 2);
		writer_printf(brief.out, "and %zu more, which --json lists\n",
			      explanation->nr_candidates - count);
	}
	if (err || !explanation->replaced)
		return err;

	brief.indent += 2;
	begin_line(&brief, 0);
	writer_str(brief.out, "Where ");
	print_text(&brief, explanation->replaced->stack->function->name);
	writer_str(brief.out, "() got its ");
	say_error(brief.out, explanation->replaced->error);
	writer_str(brief.out, ":\n");
	return print_explanation(brief, explanation->replaced);
}

int errors_print_brief(struct writer *out, const struct errors_style *style,
		       const struct tallied_failure *failure)
{
	const struct brief brief = { out, style };

	body_highlight(out, style->graph, HIGHLIGHT_ERROR);
	say_error(out, failure->explanation->error);
	body_highlight(out, style->graph, HIGHLIGHT_NONE);
	if (failure->count > 1)
		writer_printf(out, ", %" PRIu64 " times,", failure->count);
	if (failure->pid != PID_UNKNOWN) {
		writer_str(out, " in ");
		print_text(&brief, failure->comm);
		writer_printf(out, "-%d", failure->pid);
	} else {
		writer_str(out, " in an unnamed task");
	}
	if (failure->nr_tasks > 1)
		writer_printf(out, " and %" PRIu64 " more task%s", failure->nr_tasks - 1,
			      plural(failure->nr_tasks - 1));
	writer_char(out, '\n');
	return print_explanation(brief, failure->explanation);
}
