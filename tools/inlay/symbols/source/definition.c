// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/source/definition.h"

#include <ctype.h>
#include <string.h>

#include "util/compiler.h"

#define IDENTIFIER "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* What follows the word @name in @text, or NULL. */
static const char *after_word(const char *text, const char *name)
{
	size_t len = strlen(name);

	for (const char *at = text; (at = strstr(at, name)); at += len) {
		if ((at == text || !strchr(IDENTIFIER, at[-1])) && !strspn(at + len, IDENTIFIER))
			return at + len;
	}
	return NULL;
}

/* A macro is called with arguments, or stands alone on its line. */
static bool may_call_macro(const char *text)
{
	const char *word = text + strspn(text, " \t");
	const char *rest = word + strspn(word, IDENTIFIER);

	return rest > word && (strchr(rest, '(') || !rest[strspn(rest, " \t;")]);
}

/* A name that the source spells out, unlike one that a macro pastes together. */
static bool is_spelled_out(const struct source_file *file, const char *name)
{
	for (unsigned int i = 0; i + 1 < file->nr_lines; i++) {
		const char *text = file->lines[i];
		const char *rest = isalpha((unsigned char)*text) ? after_word(text, name) : NULL;

		if (rest && *rest == '(' && file->lines[i + 1][0] == '{')
			return true;
	}
	return false;
}

bool definition_has_moved(const struct source_file *file, const char *name, unsigned int line)
{
	const char *text = source_line(file, line);

	if (!text)
		return line;
	/* A Rust function goes by its whole path. */
	if (!*name || name[strspn(name, IDENTIFIER)] || after_word(text, name))
		return false;
	return !may_call_macro(text) ||
	       (isspace((unsigned char)*text) && is_spelled_out(file, name));
}

static char last_character(const char *text)
{
	size_t len = strlen(text);

	while (len && isspace((unsigned char)text[len - 1]))
		len--;
	return len ? text[len - 1] : '\0';
}

static size_t indentation(const char *text)
{
	return strspn(text, " \t");
}

unsigned int definition_last_line(const struct source_file *file, unsigned int first)
{
	unsigned int line = first;
	const char *text;
	size_t margin;

	/* A macro that defines a function has no body after it. */
	while ((text = source_line(file, line)) && !strchr(text, '{')) {
		if (!last_character(text) || last_character(text) == ';')
			return first;
		line++;
	}
	if (!text)
		return source_line(file, first) ? first : 0;
	if (strchr(strrchr(text, '{'), '}'))
		return line;
	margin = min(indentation(text), indentation(source_line(file, first)));
	while ((text = source_line(file, ++line))) {
		if (indentation(text) <= margin && text[indentation(text)] == '}')
			return line;
	}
	return first;
}
