// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/arguments.h"

#include <string.h>

struct argument *arguments_find(struct argument *arguments, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++) {
		if (arguments[i].name_len == strlen(name) &&
		    memcmp(arguments[i].name, name, arguments[i].name_len) == 0)
			return &arguments[i];
	}
	return NULL;
}

/* The kernel prints "0x1f", "-1" or "2 [NAME]". inlay's own output also has NULL, true and false. */
static void read_value(const char *at, const char *end, struct argument *argument)
{
	char word[24] = "", *rest;
	size_t len = 0;

	while (at + len < end && at[len] != ' ')
		len++;
	if (!len || len >= sizeof(word))
		return;
	memcpy(word, at, len);
	argument->value = strtoull(word, &rest, 0);
	argument->type.kind = strncmp(word, "0x", 2) == 0 ? VALUE_UNSIGNED : VALUE_SIGNED;
	if (rest == word)
		argument->value = strcmp(word, "true") == 0;
	argument->has_value = !*rest || (rest == word && argument->value) ||
			      strcmp(word, "false") == 0 || strcmp(word, "NULL") == 0;
}

/* The head is NAME(name=value, name=value). Without BTF the kernel prints the bare registers. */
static size_t list_printed(const struct event_line *line, const char *const *numbered,
			   struct argument *ret)
{
	const char *end = line->data + line->head.end - 1;
	const char *at = memchr(line->data + line->head.start, '(',
				line->head.end - line->head.start);
	size_t count = 0;

	for (at = at ? at + 1 : end; at < end && count < EVENT_MAX_ARGS;) {
		const char *comma = memmem(at, end - at, ", ", 2) ?: end;
		const char *equals = memchr(at, '=', comma - at);

		if (equals) {
			ret[count] = (struct argument){ at, equals - at };
			read_value(equals + 1, comma, &ret[count++]);
		} else if (*at == '0' && comma[-1] != '}') {
			ret[count] = (struct argument){ numbered[count], strlen(numbered[count]) };
			read_value(at, comma, &ret[count++]);
		}
		if (comma == end)
			break;
		at = comma + 2;
	}
	return count;
}

size_t arguments_list(const struct event *entry, const struct signature *signature,
		      struct argument ret[2 * EVENT_MAX_ARGS])
{
	static const char *const numbered[EVENT_MAX_ARGS] = { "arg0", "arg1", "arg2",
							      "arg3", "arg4", "arg5" };
	bool typed = signature &&
		     (signature->nr_parameters || signature->result.kind != VALUE_UNKNOWN);
	unsigned int nr_registers = entry && entry->args ? entry->nr_args : 0;
	unsigned int nr_parameters = typed ? signature->nr_parameters : nr_registers;
	size_t count = entry && entry->line ? list_printed(entry->line, numbered, ret) : 0;

	for (unsigned int i = 0; i < nr_parameters && i < EVENT_MAX_ARGS; i++) {
		struct parameter parameter = typed ? signature->parameters[i] :
						     (struct parameter){};
		const char *name = parameter.name ?: numbered[i];
		struct argument *argument;

		if (parameter.type.kind == VALUE_VOID)
			continue;
		argument = arguments_find(ret, count, name);
		if (!argument) {
			argument = arguments_find(ret, count, numbered[i]) ?: &ret[count];
			if (argument == &ret[count])
				ret[count++] = (struct argument){ .value = i < nr_registers ?
										   entry->args[i] :
										   0,
								  .has_value = i < nr_registers };
			argument->name = name;
			argument->name_len = strlen(name);
		}
		if (parameter.type.kind != VALUE_UNKNOWN)
			argument->type = parameter.type;
		argument->has_value &= parameter.type.size <= REGISTER_SIZE;
	}
	return count;
}
