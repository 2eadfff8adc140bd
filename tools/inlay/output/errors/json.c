// SPDX-License-Identifier: GPL-2.0-only
/* report --error --json: every failure, with all its candidates. */
#include <errno.h>

#include "output/errors/errors.h"
#include "output/errors/words.h"
#include "output/export/folded.h"

#define JSON_VERSION 1

struct errors_json {
	struct json *json;
	const struct errors_style *style;
	struct writer text; /* the value of the next string */
	int err;
};

/* Leaves the member out if nothing was said. */
static void add_text(struct errors_json *to, const char *key)
{
	const char *text = writer_string(&to->text);

	if (!text)
		to->err = -ENOMEM;
	else if (*text)
		json_string(to->json, key, text);
	to->text.len = 0;
}

static void add_stack(struct errors_json *to, const struct path_frame *frames, size_t count)
{
	json_begin_array(to->json, "stack");
	for (const struct path_frame *frame = frames; frame < frames + count; frame++) {
		enum frame_kind kind = frame->is_untraced ? FRAME_UNTRACED : FRAME_TRACED;

		folded_write_name(&to->text, frame->function->name,
				  frame->is_inlined ? FRAME_INLINE : kind);
		add_text(to, NULL);
	}
	json_end_array(to->json);

	json_begin_array(to->json, "lines");
	for (const struct path_frame *frame = frames; frame < frames + count; frame++) {
		if (frame->position.file) {
			writer_printf(&to->text, "%s:%u", frame->position.file,
				      frame->position.line);
			add_text(to, NULL);
		} else {
			json_null(to->json, NULL);
		}
	}
	json_end_array(to->json);
}

static void add_source(struct errors_json *to, const struct path_frame *frame)
{
	const struct source_file *file;
	int err = errors_find_source(to->style, frame, &file);

	if (err)
		to->err = err;
	else if (file && source_line(file, frame->position.line))
		json_source(to->json, "text", source_line(file, frame->position.line));
}

static void add_line(struct errors_json *to, const char *key, const struct blamed_line *line)
{
	static const char *const kinds[] = {
		[CANDIDATE_TEST] = "test",   [CANDIDATE_CONSTANT] = "constant",
		[CANDIDATE_FAULT] = "fault", [CANDIDATE_VALUE] = "value",
		[CANDIDATE_CALL] = "call",
	};
	const struct path_frame *frame = blamed_frame(line);

	json_begin_object(to->json, key);
	json_string(to->json, "function", frame->function->source_name);
	json_string(to->json, "file", frame->position.file);
	json_uint(to->json, "line", frame->position.line);
	add_source(to, frame);
	if (line->case_line)
		json_uint(to->json, "case_line", line->case_line);
	json_string(to->json, "kind", kinds[line->kind]);
	if (line->tested.function)
		json_string(to->json, "tested", line->tested.function->name);
	say_result(&to->text, &line->tested);
	add_text(to, "tested_result");
	add_stack(to, line->frames, line->nr_frames);
	json_end_object(to->json);
}

static void add_explanation(struct errors_json *to, const struct explanation *explanation)
{
	add_stack(to, explanation->stack, explanation->depth);
	json_string(to->json, "origin",
		    explanation->stack[explanation->depth - 1].function->source_name);
	json_bool(to->json, "inferred", explanation->is_inferred);
	json_begin_array(to->json, "candidates");
	for (size_t i = 0; i < explanation->nr_candidates; i++)
		add_line(to, NULL, &explanation->candidates[i]);
	json_end_array(to->json);
	say_doubt(&to->text, explanation);
	add_text(to, "doubt");
	if (explanation->lead)
		add_line(to, "lead", explanation->lead);
	if (!explanation->replaced)
		return;

	json_begin_object(to->json, "replaced");
	say_error(&to->text, explanation->replaced->error);
	add_text(to, "errno");
	add_explanation(to, explanation->replaced);
	json_end_object(to->json);
}

void errors_json_begin(struct json *json)
{
	json->tall_levels = 2;
	json_begin_object(json, NULL);
	json_uint(json, "version", JSON_VERSION);
	json_begin_array(json, "errors");
}

int errors_json_add(struct json *json, const struct errors_style *style, const struct task *task,
		    const struct explanation *explanation)
{
	struct errors_json to = { json, style };

	json_begin_object(json, NULL);
	say_error(&to.text, explanation->error);
	add_text(&to, "errno");
	json_string(json, "comm", task->comm);
	json_int(json, "pid", task->pid);
	add_explanation(&to, explanation);
	json_end_object(json);
	writer_clear(&to.text);
	return to.err;
}

void errors_json_end(struct json *json)
{
	json_end_array(json);
	json_end_object(json);
}
