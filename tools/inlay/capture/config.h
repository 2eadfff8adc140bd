/* SPDX-License-Identifier: GPL-2.0-only */
/* What a capture is asked to do, and what came of it. */
#ifndef INLAY_CAPTURE_CONFIG_H
#define INLAY_CAPTURE_CONFIG_H

#include "capture/watch/config.h"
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

	const struct watch_config *watch; /* if set, only slow calls reach the stream */

	/* For a sampled run. */
	const struct strlist *counters; /* may be NULL */
	uint64_t sample_hz; /* 0 for the default */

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
	CAPTURE_COUNT, /* a watch has caught enough */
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

#endif
