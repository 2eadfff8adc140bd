// SPDX-License-Identifier: GPL-2.0-only
/*
 * The instruction that decides often lies in a small inlined helper, such as IS_ERR(). The line that
 * a reader wants is then the one that uses the helper, so the innermost frames are left out.
 */
#include "infer/paths/frames.h"

#include <string.h>

#include "infer/paths/statements.h"
#include "util/text/prefix.h"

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

/* A constant that has no place of its own gets that of the code before it, which tells nothing. */
static int place_of_constant(const struct activation *activation, const struct path_step *step,
			     const struct place **ret)
{
	int has_line = step ? step_has_own_line(&(struct path_trail){ NULL, activation, step }) : 0;

	*ret = NULL;
	return has_line > 0 ? place_of(activation, step, ret) : has_line;
}

static bool has_suffix(const char *text, const char *suffix)
{
	size_t len = text ? strlen(text) : 0;

	return len >= strlen(suffix) && strcmp(text + len - strlen(suffix), suffix) == 0;
}

static bool is_in_c_file(const struct function *function)
{
	return has_suffix(function->file, ".c");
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
	/* The callers of a system call's body only pass its result on. */
	if (lies_in(constant, inlined) || starts_with(inlined->function->name, "__do_sys_") ||
	    starts_with(inlined->function->name, "__do_compat_sys_"))
		return INLINED_MAKER;
	return is_int || is_in_c_file(inlined->function) ? INLINED_EITHER : INLINED_HELPER;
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
	const struct place *place; /* of the first */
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

/* A constant that is returned at once often has the line of the function's closing brace. */
static int prefer_statement(const struct path_trail *trail, struct path_frame *frame)
{
	struct statements before;
	int err = statements_before(trail, frame->function, REACH_STEP, &before);

	if (!err && before.count && before.lines[0] < frame->position.line &&
	    frame->position.file == frame->function->file)
		frame->position.line = before.lines[0];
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
		err = place_of_constant(activation, constant, &made_at);
	if (err)
		return err;
	*trail = (*trail)->outer;
	/* For assembly, such as that of put_user(), the line is the one that calls it. */
	if (*trail && activation->untraced_depth && place && has_suffix(place->position.file, ".S"))
		return add_innermost(list, trail, (*trail)->step);
	list->place = place;
	list->nr_helpers = count_below(place, made_at, INLINED_EITHER);
	list->nr_unsure = count_below(place, made_at, INLINED_MAKER);
	err = add_function(list, activation, place);
	if (err || !place)
		return err;
	if (innermost->step == constant && constant->kind == STEP_PLAIN)
		return prefer_statement(innermost, list->frames);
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
	*ret = (struct spot){ frames, list.count - list.nr_unsure, list.count - list.nr_helpers,
			      .place = list.place };
	ret->prefers_caller = !is_in_c_file(spot_frame(ret)->function);
	return 0;
}
