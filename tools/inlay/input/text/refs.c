// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/refs.h"

#include <errno.h>

#include "input/text/body.h"
#include "util/containers/intern.h"

static int intern_slice(struct slice text, const char **ret)
{
	*ret = NULL;
	if (slice_empty(text))
		return 0;
	*ret = intern_bytes(text.at, strnlen(text.at, slice_len(text)));
	return *ret ? 0 : -ENOMEM;
}

int text_refs_func(struct slice function, const struct func_ref **ret)
{
	struct slice rest = function;
	struct line_symbol symbol;
	struct func_ref key = {};

	*ret = NULL;
	if (slice_empty(function))
		return 0;
	if (!text_symbol_scan(&rest, &symbol) || !slice_empty(rest))
		symbol = (struct line_symbol){ .name = function };
	if (intern_slice(symbol.name, &key.name) || intern_slice(symbol.module, &key.module))
		return -ENOMEM;
	*ret = func_ref_get(&key);
	return *ret ? 0 : -ENOMEM;
}

int text_refs_site(const struct line_body *body, const struct site_ref **ret)
{
	const struct line_site *site = &body->site;
	struct site_ref key = { .offset = site->offset, .size = site->size, .addr = site->addr };

	*ret = NULL;
	if ((slice_empty(site->symbol.name) && !site->addr) || (body->flags & EVENT_TAIL_CALL))
		return 0;
	if (intern_slice(site->symbol.name, &key.symbol) ||
	    intern_slice(site->symbol.module, &key.module))
		return -ENOMEM;
	*ret = site_ref_get(&key);
	return *ret ? 0 : -ENOMEM;
}

int text_refs_task(const struct line_task *task, struct task_id *ret)
{
	ret->pid = task->pid;
	return intern_slice(task->comm, &ret->comm);
}
