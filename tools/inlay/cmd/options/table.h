/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables that describe a command and its options, for the parser and for --help. */
#ifndef INLAY_CMD_OPTIONS_TABLE_H
#define INLAY_CMD_OPTIONS_TABLE_H

#include <stddef.h>

/* The comments give the type of the field that the option sets. */
enum option_type {
	OPTION_FLAG, /* bool */
	OPTION_STRING, /* const char * */
	OPTION_LIST, /* struct strlist; the option may repeat */
	OPTION_UINT, /* uint64_t */
	OPTION_REAL, /* double */
	OPTION_SIZE, /* uint64_t */
	OPTION_CHOICE, /* an enum: the place of the word in a value_name such as "keep|drop" */
	OPTION_CUSTOM, /* anything: parse() gets its address */
};

/* A table ends with an empty entry. */
struct option_spec {
	char letter; /* or 0 */
	const char *name;
	const char *value_name; /* NULL if it takes none; in [brackets] if that is optional */
	enum option_type type;
	size_t offset; /* of the field */
	const char *help;
	/* Returns -EINVAL, unreported, for a value that does not fit value_name. */
	int (*parse)(void *field, const char *value);
};

struct option_group {
	const char *title;
	const struct option_spec *specs;
	void *fields; /* the structure that the offsets refer to */
};

struct command {
	const char *name;
	const char *summary; /* one line */
	const char *usage; /* after "inlay NAME"; a line for each form */
	const char *examples; /* whole lines */
	/* Gets the arguments after the command's name. Returns an exit status, or a negative errno. */
	int (*run)(const struct command *command, int argc, char **argv);
	int failure_status; /* the exit status for a negative errno; 0 stands for 2 */
};

#endif
