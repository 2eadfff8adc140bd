/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One run of the kernel's tracer into a .part stream. All errors are reported here.
 *
 * The work is done by a second process, the recorder, so it goes on however long the caller is
 * busy. Each of the two restores tracefs if the other is killed.
 */
#ifndef INLAY_CAPTURE_CAPTURE_H
#define INLAY_CAPTURE_CAPTURE_H

#include "symbols/symbols.h"
#include "trace/info.h"
#include "trace/selection.h"

/* What it points to must outlive the capture. */
struct capture_config {
	const struct selection *selection;
	char **workload; /* or NULL */
	bool keep_stdout; /* else the workload's standard output goes to standard error */

	enum call_sites call_sites;
	bool add_retaddr; /* beside CALL_SITES_FUNCTION, to compare the two */
	bool args, no_sleep_time, no_irqs;
	bool calibrate; /* measure and store the tracer's cost */

	uint64_t buffer_size; /* bytes for each CPU; 0 to choose */
	uint64_t max_size; /* of the stream; 0 for no limit */
	uint64_t duration_ns; /* 0 for no limit */
	bool force;

	/* Serves to find the hosts of inlined functions. May be NULL. */
	struct debuginfo *debuginfo;
	bool debuginfod; /* opening it may mean a download */
};

/* Why a capture ended. */
enum capture_end {
	CAPTURE_COMPLETE, /* the workload, or the last traced task, ended */
	CAPTURE_STOPPED, /* by a signal, or by the caller */
	CAPTURE_DURATION,
	CAPTURE_MAX_SIZE,
	CAPTURE_DISK_FULL, /* the stream is whole, but the run was cut short */
};

struct capture_result {
	enum capture_end end;
	int exit_status; /* of the workload, as a shell gives it; -1 if there is none */
	uint64_t nr_lost; /* records that the graph's buffers had no room for */
	uint64_t nr_lost_sites; /* the same for the function tracer */
	uint64_t buffer_size; /* bytes for each CPU */
};

/* symbols_open() without the note that there is no debug info, for callers that say so later. */
int capture_open_symbols(struct debuginfo *debuginfo, bool debuginfod,
			 const struct trace_info *info, struct symbols **ret);
/* Prints the functions that match @pattern, inlined ones too if there is debug info. */
int capture_list_functions(const struct capture_config *config, const char *pattern,
			   struct writer *out);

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
/* Tells of an early end, a failed workload and lost records, with what to change. */
void capture_explain(const struct capture *capture);

#endif
