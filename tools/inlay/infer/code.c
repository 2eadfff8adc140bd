// SPDX-License-Identifier: GPL-2.0-only
#include "infer/code.h"

#include "symbols/answers.h"

static void analysis_free(void *data)
{
	struct analysis *analysis = data;

	reach_forget(&analysis->untraced);
	reach_forget(&analysis->any);
	program_free(analysis->program);
	free(analysis);
}

struct analysis *analysis_of(struct symbols *symbols)
{
	struct symbols_cache *cache = symbols_get_cache(symbols);
	static const struct map no_names;
	struct analysis *analysis;

	if (cache->data)
		return cache->data;
	analysis = calloc(1, sizeof(*analysis));
	if (!analysis)
		return NULL;
	analysis->program = program_new(symbols);
	if (!analysis->program) {
		free(analysis);
		return NULL;
	}
	analysis->untraced.program = analysis->any.program = analysis->program;
	analysis->any.seen = &no_names;
	*cache = (struct symbols_cache){ analysis, analysis_free };
	return analysis;
}

int analysis_name(struct symbols *symbols, const struct func_ref *func, const char **name,
		  const struct symbol **symbol)
{
	int err = symbols_find(symbols, func, NULL, symbol);

	if (!err)
		*name = *symbol ? (*symbol)->function->name : func->name;
	return err;
}
