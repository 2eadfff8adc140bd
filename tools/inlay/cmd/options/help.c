// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/options/help.h"

#include "util/io/writer.h"

#define HELP_COLUMN 32
#define PAGE_WIDTH 100

/* Each line of @text, with @first before the first of them and @rest before the others. */
static void print_lines(struct writer *out, const char *first, const char *rest, const char *name,
			const char *text)
{
	for (const char *lead = first; *text; lead = rest) {
		size_t len = strcspn(text, "\n");

		writer_printf(out, "%s%s%s%.*s\n", lead, name, *name && len ? " " : "", (int)len,
			      text);
		text += len + (text[len] == '\n');
	}
}

static void print_wrapped(struct writer *out, const char *text, size_t column)
{
	while (*text) {
		size_t len = strcspn(text, " ");

		if (column + 1 + len > PAGE_WIDTH) {
			writer_char(out, '\n');
			writer_repeat(out, ' ', HELP_COLUMN - 1);
			column = HELP_COLUMN - 1;
		}
		writer_printf(out, " %.*s", (int)len, text);
		column += 1 + len;
		text += len + (text[len] == ' ');
	}
	writer_char(out, '\n');
}

static void print_option(struct writer *out, const struct option_spec *spec)
{
	const char *value = spec->value_name ?: "";
	size_t start = out->len, width;

	if (spec->letter)
		writer_printf(out, "  -%c, --%s", spec->letter, spec->name);
	else
		writer_printf(out, "      --%s", spec->name);
	if (*value == '[')
		writer_printf(out, "[=%s", value + 1);
	else if (*value)
		writer_printf(out, "=%s", value);

	width = out->len - start;
	if (width >= HELP_COLUMN - 1) {
		writer_char(out, '\n');
		width = 0;
	}
	writer_repeat(out, ' ', HELP_COLUMN - 1 - width);
	print_wrapped(out, spec->help, HELP_COLUMN - 1);
}

static void print_group(struct writer *out, const struct option_group *group)
{
	if (group->title)
		writer_printf(out, "\n%s:\n", group->title);
	for (const struct option_spec *spec = group->specs; spec->name; spec++)
		print_option(out, spec);
}

int help_print(const struct command *command, const struct option_group *groups,
	       const struct option_group *general)
{
	struct writer out __cleanup(writer_clear) = {};

	writer_init(&out, STDOUT_FILENO, "standard output");
	print_lines(&out, "usage: inlay ", "       inlay ", command->name,
		    command->usage && *command->usage ? command->usage : "\n");
	writer_printf(&out, "\n%s\n", command->summary);
	for (const struct option_group *group = groups; group->specs; group++)
		print_group(&out, group);
	print_group(&out, general);
	if (command->examples) {
		writer_str(&out, "\nExamples:\n");
		print_lines(&out, "  ", "  ", "", command->examples);
	}
	writer_printf(&out, "\nSee also: man inlay-%s\n", command->name);
	return writer_flush(&out);
}
