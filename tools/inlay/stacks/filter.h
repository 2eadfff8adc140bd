/* SPDX-License-Identifier: GPL-2.0-only */
/* Applies the options that choose tasks and frames to samples. */
#ifndef INLAY_STACKS_FILTER_H
#define INLAY_STACKS_FILTER_H

#include "stacks/stack.h"
#include "trace/sample.h"
#include "trace/selection.h"

/* What it points to must outlive the filter. */
struct sample_filter_config {
	const struct selection *selection; /* all but thresh= */
	const struct strlist *hide; /* may be NULL */
	bool no_inline; /* keep only the frames that were on the kernel's stack */
	bool separate_irqs, drop_irqs;
};

struct sample_filter;

int sample_filter_new(const struct sample_filter_config *config, struct sample_filter **ret);
/* Accepts NULL. */
void sample_filter_free(struct sample_filter *filter);
DEFINE_RELEASE(sample_filter_release, struct sample_filter *, sample_filter_free)

/*
 * Whether the task, the CPU and the time of @sample are selected, or -ENOMEM. Call it for every
 * sample in order. A SAMPLE_FORK is taken note of, and never selected.
 */
int sample_filter_selects(struct sample_filter *filter, const struct sample *sample);
/*
 * Takes the frames out of @stack that are not to be shown, which may be all. The sample then counts
 * for the innermost that is left. Returns 0 or -ENOMEM.
 */
int sample_filter_trim(struct sample_filter *filter, struct source_stack *stack);

#endif
