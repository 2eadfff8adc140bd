/* SPDX-License-Identifier: GPL-2.0-only */
/* A call's arguments by name, from its registers or from the kernel's text. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_ARGUMENTS_H
#define INLAY_GRAPH_PASSES_ARGUMENTS_H

#include "symbols/symbols.h"
#include "trace/event.h"

struct argument {
	const char *name; /* as report prints it; not ended by a NUL */
	size_t name_len;
	struct value_type type;
	uint64_t value; /* the raw register */
	bool has_value; /* it was recorded, and is one number */
};

/*
 * Lists the arguments that @entry has, and the parameters of @signature that it lacks. Either may be
 * NULL. The names last as long as those two. Returns how many.
 */
size_t arguments_list(const struct event *entry, const struct signature *signature,
		      struct argument ret[2 * EVENT_MAX_ARGS]);
/* NULL if none of the @count @arguments has this name. */
struct argument *arguments_find(struct argument *arguments, size_t count, const char *name);

#endif
