// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/functions.h"

#include "trace/pattern_expr.h"
#include "trace/rust.h"
#include "util/containers/intern.h"
#include "util/log.h"
#include "util/text/prefix.h"

static int by_name(const void *left, const void *right)
{
	const struct traceable *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	return order ? order : strcmp(a->module ?: "", b->module ?: "");
}

int functions_load(struct functions *functions, struct tracing *tracing)
{
	static const char file[] = "available_filter_functions";
	static const char unusable[] = "__ftrace_invalid_address";
	int err = tracing_read(tracing, file, &functions->text);

	if (err)
		return tracing_fail(tracing, "read", file, err);
	for (char *rest = functions->text, *line; (line = strsep(&rest, "\n"));) {
		struct traceable function = { .name = strsep(&line, " ") };

		if (!*function.name || starts_with(function.name, unusable))
			continue;
		if (line && *line++ == '[')
			function.module = strsep(&line, "]");
		if (array_reserve(&functions->items, &functions->capacity, functions->count + 1))
			return -ENOMEM;
		functions->items[functions->count++] = function;
	}
	array_sort(functions->items, functions->count, sizeof(*functions->items), by_name);
	return 0;
}

void functions_clear(struct functions *functions)
{
	free(functions->items);
	free(functions->text);
	*functions = (struct functions){};
}

/* Aliases, such as those of a system call, end alike. */
static bool ends_alike(const char *a, const char *b)
{
	const char *a_word = strrchr(a, '_'), *b_word = strrchr(b, '_');

	return !strcmp(a_word ? a_word + 1 : a, b_word ? b_word + 1 : b);
}

const char *functions_name_of(const struct functions *functions, struct symbols *symbols,
			      const struct symbol *symbol)
{
	const struct traceable key = { rust_symbol(symbol->function->name),
				       symbol->function->module };

	if (functions->count &&
	    bsearch(&key, functions->items, functions->count, sizeof(key), by_name))
		return key.name;

	for (size_t i = 0; i < functions->count; i++) {
		const struct traceable *function = &functions->items[i];
		struct func_ref alias = { .module = key.module };
		const struct func_ref *ref;

		if (!ends_alike(function->name, key.name) ||
		    strcmp(function->module ?: "", key.module ?: "") != 0)
			continue;
		alias.name = intern(function->name);
		ref = alias.name ? func_ref_get(&alias) : NULL;
		if (ref && symbols_may_be(symbols, ref, symbol))
			return alias.name;
	}
	return NULL;
}

struct copy {
	const char *inlined;
	struct traceable host;
};

struct copies {
	const char *expr; /* NULL if every copy that is found is wanted */
	struct copy *items;
	size_t count, capacity;
};

static int by_inlined_name(const void *left, const void *right)
{
	const struct copy *a = left, *b = right;
	int order = strcmp(a->inlined, b->inlined);

	return order ? order : by_name(&a->host, &b->host);
}

static int add_copy(const struct function *inlined, const struct symbol *host, void *context)
{
	struct copies *copies = context;

	if (copies->expr &&
	    !pattern_expr_matches(copies->expr, inlined->name, host->function->module))
		return 0;
	if (array_reserve(&copies->items, &copies->capacity, copies->count + 1))
		return -ENOMEM;
	copies->items[copies->count++] =
		(struct copy){ inlined->name, { host->function->name, host->function->module } };
	return 0;
}

static void print_function(struct writer *out, const struct traceable *function)
{
	writer_printf(out, function->module ? "%s [%s]\n" : "%s\n", rust_name(function->name),
		      function->module);
}

/* Returns how many there are, or a negative errno. */
static ssize_t print_inlined(struct symbols *symbols, const char *pattern, struct writer *out)
{
	struct copies copies = { .expr = pattern_expr_is_plain(pattern) ? NULL : pattern };
	int err = symbols_list_inlined(symbols, copies.expr ? "*" : pattern, add_copy, &copies);

	array_sort(copies.items, copies.count, sizeof(*copies.items), by_inlined_name);
	for (size_t i = 0; !err && i < copies.count; i++) {
		if (i && !by_inlined_name(&copies.items[i - 1], &copies.items[i]))
			continue;
		writer_printf(out, "%s (inline) in ", copies.items[i].inlined);
		print_function(out, &copies.items[i].host);
	}
	free(copies.items);
	return err ? err : (ssize_t)copies.count;
}

int functions_print(const struct functions *functions, struct symbols *symbols, const char *pattern,
		    struct writer *out)
{
	ssize_t nr_inlined;
	bool found = false;

	for (size_t i = 0; i < functions->count; i++) {
		const struct traceable *function = &functions->items[i];

		if (!pattern_expr_matches(pattern, function->name, function->module))
			continue;
		found = true;
		if (!i || by_name(function - 1, function))
			print_function(out, function);
	}
	nr_inlined = symbols ? print_inlined(symbols, pattern, out) : 0;
	if (nr_inlined < 0)
		return nr_inlined;
	if (!found && !nr_inlined)
		return log_fail(-ENOENT, "-F %s matches no function%s", pattern,
				symbols ? "" : "\ninlined ones need debug info (-k)");
	return 0;
}
