// SPDX-License-Identifier: GPL-2.0-only
/* Reads the rows of the line table along a path. */
#include "infer/paths/statements.h"

#define MAX_STEPS 24

/* In the kernel's style, only the braces of a function stand in the first column. */
static bool is_brace(const struct table_row *row)
{
	return row->column == 1;
}

static void add_row(struct statements *statements, const struct table_row *row,
		    const struct function *function)
{
	size_t count = statements->count;

	if (!row->is_statement || is_brace(row) || row->position.file != function->file ||
	    row->position.line <= function->line || count == ARRAY_SIZE(statements->lines))
		return;
	if (!count || statements->lines[count - 1] != row->position.line)
		statements->lines[statements->count++] = row->position.line;
}

static bool reaches(enum statement_reach reach, const struct path_step *step)
{
	if (step->kind == STEP_PLAIN)
		return reach >= REACH_BLOCK;
	return reach >= (step->kind == STEP_CALL ? REACH_BRANCH : REACH_JUNCTION);
}

int statements_before(const struct path_trail *trail, const struct function *function,
		      enum statement_reach reach, struct statements *ret)
{
	struct object *object = trail->activation->routine->code->object;
	const struct path_step *step = trail->step;

	ret->count = 0;
	for (int i = 0; step && i < MAX_STEPS; i++) {
		struct table_rows rows;
		int err = object_rows_at(object, step->address, &rows);

		if (err)
			return err;
		if (reach == REACH_BRANCH && step->kind == STEP_CALL && rows.count)
			rows.items->is_statement = true;
		for (size_t j = 0; j < rows.count; j++)
			add_row(ret, &rows.items[j], function);
		step = step_before(step);
		if (step && !reaches(reach, step))
			break;
	}
	return 0;
}

int statements_after(const struct path_trail *trail, const struct function *function,
		     struct statements *ret)
{
	struct object *object = trail->activation->routine->code->object;
	const struct path_step *step = trail->step;

	ret->count = 0;
	for (int i = 0; step && step->size && i < MAX_STEPS; i++) {
		struct table_rows rows;
		int err = object_rows_at(object, step->address, &rows);

		if (err)
			return err;
		while (rows.count)
			add_row(ret, &rows.items[--rows.count], function);
		step = step->kind == STEP_PLAIN ? step->next : NULL;
	}
	return 0;
}

int step_has_own_line(const struct path_trail *trail)
{
	struct table_rows rows;
	int err = object_rows_at(trail->activation->routine->code->object, trail->step->address,
				 &rows);

	return err ? err : rows.count && !is_brace(rows.items);
}
