/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user has chosen to see. It holds for every view. */
#ifndef INLAY_TUI_SETTINGS_H
#define INLAY_TUI_SETTINGS_H

#include "tui/subject.h"

struct browse_settings {
	const struct browse_subject *subject;
	unsigned int metric; /* of the stacks; in a diff, the first of its enum diff_figure */
	struct lens lens;
	bool by_weight, profile_by_self;
};

static inline const struct metric *settings_metric(const struct browse_settings *settings)
{
	return &settings->subject->stacks->tree->metrics.items[settings->metric];
}

/* An amount of the metric, in its unit. */
static inline double settings_amount(const struct browse_settings *settings, int64_t value)
{
	return (double)value / (double)settings->subject->stacks->tree->scale;
}

#endif
