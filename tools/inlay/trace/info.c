// SPDX-License-Identifier: GPL-2.0-only
#include "trace/info.h"

#include <errno.h>
#include <string.h>

#include "util/containers/intern.h"

static struct fact *find_fact(const struct trace_info *info, const char *key)
{
	for (size_t i = 0; i < info->nr_facts; i++) {
		if (strcmp(info->facts[i].key, key) == 0)
			return &info->facts[i];
	}
	return NULL;
}

const char *trace_info_fact(const struct trace_info *info, const char *key)
{
	const struct fact *fact = find_fact(info, key);

	return fact ? fact->value : NULL;
}

int trace_info_set_fact(struct trace_info *info, const char *key, const char *value)
{
	struct fact wanted = { intern(key), intern(value) };
	struct fact *fact = find_fact(info, key);

	if (!wanted.key || !wanted.value)
		return -ENOMEM;
	if (!fact) {
		struct fact *facts = reallocarray(info->facts, info->nr_facts + 1, sizeof(*facts));

		if (!facts)
			return -ENOMEM;
		info->facts = facts;
		fact = &facts[info->nr_facts++];
	}
	*fact = wanted;
	return 0;
}

void trace_info_clear(struct trace_info *info)
{
	for (size_t i = 0; i < info->nr_modules; i++)
		free(info->modules[i].sections);
	free(info->modules);
	free(info->facts);
	free(info->stored_symbols);
	*info = (struct trace_info){};
}
