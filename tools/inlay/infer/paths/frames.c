// SPDX-License-Identifier: GPL-2.0-only
/*
 * The instruction that decides often lies in a small inlined helper, such as IS_ERR(). The line that
 * a reader wants is then the one that uses the helper, so the innermost frames are left out.
 */
#include "infer/paths/frames.h"

#include <string.h>

#include "util/text/prefix.h"

/* From the start of an "if" to its test, and in lines to the end of what it guards. */
#define MAX_STATEMENT_SIZE 32
#define MAX_STATEMENT_LINES 6

/* *@ret is NULL unless @step lies in the function of @activation. */
static int place_of(const struct activation *activation, const struct path_step *step,
		    const struct place **ret)
{
	const struct routine *routine = activation->routine;
	int err;

	*ret = NULL;
	if (!step || !step->size)
		return 0;
	err = object_place_at(routine->code->object, step->address + step->size - 1, ret);
	if (!err && *ret && code_symbol_of((*ret)->host)->address != routine->address)
		*ret = NULL;
	return err;
}

static bool has_suffix(const char *text, const char *suffix)
{
	size_t len = text ? strlen(text) : 0;

	return len >= strlen(suffix) && strcmp(text + len - strlen(suffix), suffix) == 0;
}

static bool lies_in(const struct place *place, const struct inlined *inlined)
{
	for (const struct inlined *around = place ? place->inlined : NULL; around;
	     around = around->outer) {
		if (around->function == inlined->function)
			return true;
	}
	return false;
}

static bool only_converts(const struct function *function)
{
	return starts_with(function->name, "ERR_") || starts_with(function->name, "PTR_ERR") ||
	       starts_with(function->name, "IS_ERR");
}

enum inlined_role {
	INLINED_HELPER,
	INLINED_EITHER,
	INLINED_MAKER,
};

/*
 * The compiler may give the constant the place of any code that leads to it, so the type comes first.
 * A function that returns an int or a pointer may return an error, or only answer a question.
 */
static enum inlined_role role_of(const struct inlined *inlined, const struct place *constant)
{
	struct value_type type = symbols_inlined_result(inlined);
	bool is_int = type.kind == VALUE_SIGNED && type.size >= 4;

	if (only_converts(inlined->function) || !(is_int || type.size == 8))
		return INLINED_HELPER;
	if (lies_in(constant, inlined))
		return INLINED_MAKER;
	return has_suffix(inlined->function->file, ".c") ? INLINED_EITHER : INLINED_HELPER;
}

/* How many of the innermost inlined functions around @place have less than the role @least. */
static size_t count_below(const struct place *place, const struct place *constant,
			  enum inlined_role least)
{
	size_t count = 0;

	for (const struct inlined *inlined = place ? place->inlined : NULL;
	     inlined && role_of(inlined, constant) < least; inlined = inlined->outer)
		count++;
	return count;
}

struct spot_frames {
	struct path_frame *frames;
	size_t count, capacity;
	size_t nr_helpers, nr_unsure; /* among the first; the second includes the first */
};

static void spot_frames_clear(struct spot_frames *list)
{
	free(list->frames);
}

static int add_frame(struct spot_frames *list, struct path_frame frame)
{
	if (array_reserve(&list->frames, &list->capacity, list->count + 1))
		return -ENOMEM;
	list->frames[list->count++] = frame;
	return 0;
}

/* Adds the frames of one function, innermost first. */
static int add_function(struct spot_frames *list, const struct activation *activation,
			const struct place *place)
{
	const struct routine *routine = activation->routine;
	struct path_frame host = { activation->script->call->function };
	const struct inlined *inlined = NULL;
	const struct symbol *symbol;

	if (place) {
		host.position = place->position;
		inlined = place->inlined;
	}
	for (; inlined; inlined = inlined->outer) {
		if (add_frame(list, (struct path_frame){ inlined->function, host.position,
							 .is_inlined = true }))
			return -ENOMEM;
		host.position = inlined->called_at;
	}
	if (activation->untraced_depth) {
		int err = object_symbol_at(routine->code->object, routine->address, &symbol);

		if (err)
			return err;
		host.function = symbol ? symbol->function : function_named(routine->name);
		host.is_untraced = true;
	} else {
		host.is_inferred = !activation->script->call->has_result;
	}
	return host.function ? add_frame(list, host) : -ENOMEM;
}

/* Moves @frame back to a statement that began at most @reach bytes before the step. */
static int prefer_statement(const struct path_trail *trail, unsigned int reach,
			    struct path_frame *frame)
{
	uint64_t address = trail->step->address;
	struct position statement;
	int err = object_statement_in(trail->activation->routine->code->object, address - reach,
				      address, &statement);

	if (!err && statement.file == frame->position.file &&
	    statement.line > frame->function->line && statement.line < frame->position.line &&
	    (!reach || frame->position.line - statement.line <= MAX_STATEMENT_LINES))
		frame->position = statement;
	return err;
}

static int add_innermost(struct spot_frames *list, const struct path_trail **trail,
			 const struct path_step *constant)
{
	const struct path_trail *innermost = *trail;
	const struct activation *activation = innermost->activation;
	const struct place *place, *made_at;
	int err = place_of(activation, (*trail)->step, &place);

	if (!err)
		err = place_of(activation, constant, &made_at);
	if (err)
		return err;
	*trail = (*trail)->outer;
	/* For assembly, such as that of put_user(), the line is the one that calls it. */
	if (*trail && activation->untraced_depth && place && has_suffix(place->position.file, ".S"))
		return add_innermost(list, trail, (*trail)->step);
	list->nr_helpers = count_below(place, made_at, INLINED_EITHER);
	list->nr_unsure = count_below(place, made_at, INLINED_MAKER);
	err = add_function(list, activation, place);
	if (err || !place)
		return err;
	if (innermost->wants_statement)
		return prefer_statement(innermost, MAX_STATEMENT_SIZE, list->frames);
	/* A constant that is returned at once often has the line of the function's closing brace. */
	if (innermost->step == constant && constant->kind == STEP_PLAIN)
		return prefer_statement(innermost, 0, list->frames);
	return 0;
}

int spot_of(const struct path_trail *trail, const struct path_step *constant, struct arena *arena,
	    struct spot *ret)
{
	struct spot_frames list __cleanup(spot_frames_clear) = {};
	struct path_frame *frames;
	int err = add_innermost(&list, &trail, constant);

	for (; trail && !err; trail = trail->outer) {
		const struct place *place;

		err = place_of(trail->activation, trail->step, &place);
		if (!err)
			err = add_function(&list, trail->activation, place);
	}
	if (err)
		return err;
	frames = arena_alloc(arena, list.count * sizeof(*frames));
	if (!frames)
		return -ENOMEM;
	for (size_t i = 0; i < list.count; i++)
		frames[i] = list.frames[list.count - 1 - i];
	*ret = (struct spot){ frames, list.count - list.nr_unsure, list.count - list.nr_helpers };
	return 0;
}
