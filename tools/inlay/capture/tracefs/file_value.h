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
 * Reports its errors.
 */
int file_value_read(struct tracing *tracing, const char *path, char **ret);
/*
 * The same without what the kernel changes by itself: BPF_PRINTK_EVENT, and the functions of
 * modules, which come and go. NULL if there is no such file; for failures, see tracing_check().
 */
char *file_value_steady(struct tracing *tracing, const char *path);
bool file_value_lists_tasks(const char *path);
/* False also if reading cannot tell, or fails: see tracing_check(). */
bool file_value_is(struct tracing *tracing, const char *path, const char *value);
/* After @value was written: 0, -EIO if the file shows that it has another, or a negative errno. */
int file_value_verify(struct tracing *tracing, const char *path, const char *value);

#endif
