/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One run of the kernel's tracer into a .part stream. All errors are reported here.
 *
 * The work is done by a second process, the recorder, so it goes on however long the caller is
 * busy. Each of the two restores tracefs if the other is killed.
 */
#ifndef INLAY_CAPTURE_CAPTURE_H
#define INLAY_CAPTURE_CAPTURE_H

#include "capture/config.h"

/* symbols_open() without the note that there is no debug info, for callers that say so later. */
int capture_open_symbols(struct debuginfo *debuginfo, bool debuginfod,
			 const struct trace_info *info, struct symbols **ret);
/* Prints the functions that match @pattern, inlined ones too if there is debug info. */
int capture_list_functions(const struct capture_config *config, const char *pattern,
			   struct writer *out);
/* Tells if @activity, such as "tracing", into the file @name ended early, or the workload failed. */
void capture_explain_end(const struct capture_config *config, const struct capture_result *result,
			 const char *activity, const char *name);

struct capture;

/* Checks privileges, the target and the patterns, and changes nothing. @config is copied. */
int capture_new(const struct capture_config *config, struct capture **ret);
/* Stops a capture that still runs, and waits until tracefs is restored. Accepts NULL. */
void capture_free(struct capture *capture);
DEFINE_RELEASE(capture_release, struct capture *, capture_free)

/* Prints to standard output the writes to tracefs that capture_start() would make. */
int capture_dry_run(struct capture *capture);

/*
 * Starts tracing, and then the workload; once for each capture. @fd is an empty regular file that
 * remains the caller's, who may pread() it meanwhile; @name is for messages. The stream gets all
 * that is known of the kernel and the run, the facts of the exit too. Calls signals_catch().
 */
int capture_start(struct capture *capture, int fd, const char *name);
/*
 * Waits up to @timeout_ms for the stream to grow past *@size, and sets that to its length. Returns
 * 0, a negative errno, or 1 once the stream has its end and tracefs is restored.
 */
int capture_wait(struct capture *capture, int timeout_ms, uint64_t *size);

/* These two are for after capture_wait() has returned 1. */
const struct capture_result *capture_result(const struct capture *capture);
/* Tells, once, of an early end, a failed workload and lost records, with what to change. */
void capture_explain(struct capture *capture);

#endif
