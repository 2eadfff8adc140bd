// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/answers.h"

#include "symbols/state.h"
#include "util/text/prefix.h"

static const void *key_of(const struct question *question)
{
	return question->func ? (const void *)question->func : question->other;
}

const struct answer *symbols_recall(const struct symbols *symbols, const struct question *question)
{
	const struct kept_answer *kept = ordered_map_get(&symbols->answers[question->kind],
							 question->symbol, key_of(question));

	return kept && !symbols_is_stale(symbols, question->symbol) ? &kept->answer : NULL;
}

const struct answer *symbols_remember(struct symbols *symbols, const struct question *question,
				      const struct answer *answer)
{
	struct kept_answer *kept = arena_alloc(&symbols->arena, sizeof(*kept));

	if (!kept)
		return NULL;
	*kept = (struct kept_answer){ *question, *answer };
	if (answer->nr_places) {
		kept->answer.places = arena_copy(&symbols->arena, answer->places,
						 answer->nr_places * sizeof(*answer->places));
		if (!kept->answer.places)
			return NULL;
	}
	if (ordered_map_put(&symbols->answers[question->kind], question->symbol, key_of(question),
			    kept))
		return NULL;
	return &kept->answer;
}

struct symbols_cache *symbols_get_cache(struct symbols *symbols)
{
	return &symbols->cache;
}

static int find_global_in(struct kernel *kernel, const char *module, const char *name,
			  const struct symbol **ret)
{
	const struct elf_symbol *symbol = NULL;
	struct object *object;
	int err = kernel_object(kernel, module, 0, &object);

	while (!err && object && (symbol = symtab_named(object->symtab, name, symbol))) {
		if (symbol->binding != STB_LOCAL)
			return object_symbol_at(object, symbol->address, ret);
	}
	return err;
}

int symbols_find_global(struct symbols *symbols, const char *name, const struct symbol **ret)
{
	struct kernel *kernel = &symbols->kernel;
	int err;

	*ret = NULL;
	err = find_global_in(kernel, NULL, name, ret);
	for (size_t i = 0; !err && !*ret && i < kernel->open_modules.count; i++)
		err = find_global_in(kernel, kernel->open_modules.items[i], name, ret);
	return err;
}

struct object *symbols_object_of(const struct symbols *symbols, const struct symbol *symbol)
{
	return symbols_is_stale(symbols, symbol) ? NULL : code_symbol_of(symbol)->object;
}

const struct object *symbols_lacking(const struct symbols *symbols, const struct func_ref *func)
{
	const struct object *vmlinux = symbols->kernel.vmlinux;

	if (!vmlinux || func->module || starts_with(func->name, "0x") ||
	    symbols->kernel.info->content & TRACE_NO_MODULE_NAMES)
		return NULL;
	return symtab_named(vmlinux->symtab, func->name, NULL) ? NULL : vmlinux;
}

int symbols_mismatch(struct symbols *symbols, const struct object *object, const char *evidence)
{
	return kernel_mismatch(&symbols->kernel, object, evidence);
}
