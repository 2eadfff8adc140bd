// SPDX-License-Identifier: GPL-2.0-only
/* Demangles through libiberty, and remembers both spellings of each name. */
#include "trace/rust.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include "util/compiler.h"
#include "util/containers/intern.h"

/* The kernel's KSYM_NAME_LEN. */
#define MAX_SYMBOL 512
#define MAX_PATH 2048

struct rust_path {
	char text[MAX_PATH];
	size_t len;
	jmp_buf too_long;
};

struct spellings {
	const char *symbol, *name;
	char text[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_symbol, *by_name;

size_t rust_path_length(const char *text, size_t len)
{
	bool has_parts = false;
	size_t depth = 0, at;

	for (at = 0; at < len; at++) {
		char c = text[at];

		if (c == '<' || (c == '{' && (depth || (at && text[at - 1] == ':')))) {
			depth++;
		} else if (depth) {
			/* These would end a column, a comment or the name. */
			if (c < ' ' || c > '~' || strchr("|/.", c))
				return 0;
			depth -= c == '}' || (c == '>' && text[at - 1] != '-');
		} else if (c == ':' && at + 1 < len && text[at + 1] == ':') {
			has_parts = true;
			at++;
		} else if (!isalnum((unsigned char)c) && c != '_') {
			break;
		}
	}
	return has_parts && !depth ? at : 0;
}

#ifdef HAVE_LIBIBERTY

/* Else the header declares basename() again, differently. */
#define HAVE_DECL_BASENAME 1
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

/* A symbol can refer back to its own parts, and so stand for gigabytes. */
static void append(const char *text, size_t len, void *context)
{
	struct rust_path *path = context;

	if (len > sizeof(path->text) - path->len)
		longjmp(path->too_long, 1);
	memcpy(path->text + path->len, text, len);
	path->len += len;
}

static bool demangle(const char *symbol, struct rust_path *path)
{
	if (setjmp(path->too_long))
		return false;
	return rust_demangle_callback(symbol, 0, append, path);
}

#else

static bool demangle(const char *symbol, struct rust_path *path)
{
	return false;
}

#endif

static int order_symbols(const void *a, const void *b)
{
	return strcmp(((const struct spellings *)a)->symbol, ((const struct spellings *)b)->symbol);
}

static int order_names(const void *a, const void *b)
{
	return strcmp(((const struct spellings *)a)->name, ((const struct spellings *)b)->name);
}

static const char *add_symbol(const char *symbol)
{
	const char *suffix = strchrnul(symbol, '.');
	size_t size = strlen(symbol) + 1;
	struct spellings *spellings;
	char stem[MAX_SYMBOL];
	struct rust_path path;

	if (size > sizeof(stem))
		return symbol;
	snprintf(stem, sizeof(stem), "%.*s", (int)(suffix - symbol), symbol);
	path.len = 0;
	/* A path that could not be read back from inlay's own output stays mangled. */
	if (!demangle(stem, &path) || !path.len ||
	    rust_path_length(path.text, path.len) != path.len)
		return symbol;

	spellings = malloc(sizeof(*spellings) + size + path.len + strlen(suffix) + 1);
	if (!spellings)
		return symbol;
	spellings->symbol = memcpy(spellings->text, symbol, size);
	spellings->name = spellings->text + size;
	sprintf(spellings->text + size, "%.*s%s", (int)path.len, path.text, suffix);
	if (!tsearch(spellings, &by_symbol, order_symbols)) {
		free(spellings);
		return symbol;
	}
	tsearch(spellings, &by_name, order_names);
	return spellings->name;
}

const char *rust_name(const char *symbol)
{
	struct spellings key = { .symbol = symbol }, **known;
	const char *name;

	if (!rust_may_be_mangled(symbol))
		return symbol;
	pthread_mutex_lock(&lock);
	known = tfind(&key, &by_symbol, order_symbols);
	name = known ? (*known)->name : add_symbol(symbol);
	pthread_mutex_unlock(&lock);
	return name;
}

int rust_rename(const char **symbol)
{
	if (!*symbol || !rust_may_be_mangled(*symbol))
		return 0;
	*symbol = intern(rust_name(*symbol));
	return *symbol ? 0 : -ENOMEM;
}

const char *rust_symbol(const char *name)
{
	struct spellings key = { .name = name }, **known;

	if (!name || !strchr(name, ':'))
		return name;
	pthread_mutex_lock(&lock);
	known = tfind(&key, &by_name, order_names);
	if (known)
		name = (*known)->symbol;
	pthread_mutex_unlock(&lock);
	return name;
}
