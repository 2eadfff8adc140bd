/* SPDX-License-Identifier: GPL-2.0-only */
/* From the names in a line to interned references. All return 0 or -ENOMEM. */
#ifndef INLAY_INPUT_TEXT_REFS_H
#define INLAY_INPUT_TEXT_REFS_H

#include "input/text/line.h"

struct task_id {
	int32_t pid;
	const char *comm;
};

/* Each gives NULL where the text names nothing. */
int text_refs_func(struct slice function, const struct func_ref **ret);
int text_refs_site(const struct line_body *body, const struct site_ref **ret);
int text_refs_task(const struct line_task *task, struct task_id *ret);

#endif
