/* SPDX-License-Identifier: GPL-2.0-only */
/* The expressions of --where, in the syntax of ftrace's event filters. */
#ifndef INLAY_TRACE_WHERE_H
#define INLAY_TRACE_WHERE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/compiler.h"

enum where_field {
	WHERE_ARGUMENT,
	WHERE_RESULT,
	WHERE_DURATION,
	WHERE_COMM,
	WHERE_PID,
	WHERE_CPU,
};

/* What one comparison asks of a call. */
struct where_name {
	const char *text; /* interned */
	enum where_field field;
	bool may_be_argument; /* an argument of this name comes first, as an event's field does */
};

/* The answer. Numbers compare by their value, whatever their types. */
struct where_value {
	uint64_t bits; /* extended to 64 */
	bool is_signed;
	uint8_t size; /* of its type, in bytes; 0 for 8 */
	const char *text; /* for WHERE_COMM */
};

enum where_truth {
	WHERE_FALSE,
	WHERE_UNKNOWN, /* it depends on a value that the call lacks */
	WHERE_TRUE,
};

struct where;

/*
 * Adds @text to *@where, which starts as NULL: all that was added must hold. Reports a mistake with
 * its position, and returns -EINVAL; *@where can then only be freed.
 */
int where_parse(const char *text, struct where **where);
/* Accepts NULL. */
void where_free(struct where *where);
DEFINE_RELEASE(where_release, struct where *, where_free)

/* The names of the comparisons, from left to right. Returns how many. */
size_t where_names(const struct where *where, const struct where_name **ret);
/* Accepts NULL. */
bool where_uses(const struct where *where, enum where_field field);
/* Whether it may need an argument or a result. Accepts NULL. */
bool where_needs_values(const struct where *where);

/* @get returns whether the value for the name at @index is known. */
enum where_truth where_evaluate(const struct where *where,
				bool (*get)(void *context, size_t index, struct where_value *ret),
				void *context);

#endif
