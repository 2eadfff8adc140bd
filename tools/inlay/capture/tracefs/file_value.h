/* SPDX-License-Identifier: GPL-2.0-only */
/* Many files of tracefs do not take back what they show. This gives their value as it is written. */
#ifndef INLAY_CAPTURE_TRACEFS_FILE_VALUE_H
#define INLAY_CAPTURE_TRACEFS_FILE_VALUE_H

#include "capture/tracefs/tracing.h"

/* The kernel enables it at the top level whenever a program that calls bpf_printk() is loaded. */
#define BPF_PRINTK_EVENT "bpf_trace:bpf_trace_printk"

struct assignment {
	const char *file, *value;
};

/*
 * Lines without a last newline; a list that is not in force is empty. The caller frees *@ret.
 * Returns 0 or a negative errno, unreported.
 */
int setting_read(const struct tracing *tracing, const char *path, char **ret);
/*
 * The same without what the kernel changes by itself: BPF_PRINTK_EVENT, and the functions of
 * modules, which come and go.
 */
int setting_read_steady(const struct tracing *tracing, const char *path, char **ret);
bool setting_lists_tasks(const char *path);
/* False also if reading cannot tell, or fails: see tracing_check(). */
bool setting_is(const struct tracing *tracing, const char *path, const char *value);
/* After @value was written: 0, -EIO if the file shows that it has another, or a negative errno. */
int setting_verify(const struct tracing *tracing, const char *path, const char *value);

#endif
