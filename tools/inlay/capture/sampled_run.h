/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One run of the sampler into a .part stream. All errors are reported here.
 *
 * It needs no second process, as the tracer does: the kernel ends the sampling when inlay ends,
 * however that happens, and leaves nothing to restore.
 */
#ifndef INLAY_CAPTURE_SAMPLED_RUN_H
#define INLAY_CAPTURE_SAMPLED_RUN_H

#include "capture/config.h"

struct sampled_run;

/* Checks privileges, the target and the counters, and changes nothing. @config is copied. */
int sampled_run_new(const struct capture_config *config, struct sampled_run **ret);
/* Accepts NULL. */
void sampled_run_free(struct sampled_run *run);
DEFINE_RELEASE(sampled_run_release, struct sampled_run *, sampled_run_free)

/*
 * Samples into @fd, an empty regular file, until the run ends; @name is for messages. Unless it is
 * NULL, @untraced gets the facts that untraced_run() would add. May be called again. Calls
 * signals_catch().
 */
int sampled_run_record(struct sampled_run *run, int fd, const char *name,
		       struct trace_info *untraced, struct capture_result *result);
/* Whether the last sampled_run_record() got as far as sampling. */
bool sampled_run_has_started(const struct sampled_run *run);

#endif
