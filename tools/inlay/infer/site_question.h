/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts a question about a site in a form that a recording can store. */
#ifndef INLAY_INFER_SITE_QUESTION_H
#define INLAY_INFER_SITE_QUESTION_H

#include <errno.h>

#include "symbols/answers.h"

/* @place is where @site lies. Returns 0 or -ENOMEM. */
static inline int site_question(enum question_kind kind, const struct site_ref *site,
				const struct place *place, const struct symbol *symbol,
				struct question *ret)
{
	const struct function *host = place->host->function;
	/* Without an address, the offset tells apart the sites that have one name. */
	struct func_ref key = { site->symbol ?: host->name, host->module,
				site->addr ?: site->offset };

	*ret = (struct question){ kind, symbol, .func = func_ref_get(&key) };
	return ret->func ? 0 : -ENOMEM;
}

#endif
