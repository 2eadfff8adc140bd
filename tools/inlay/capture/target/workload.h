/* SPDX-License-Identifier: GPL-2.0-only */
/* The command to trace: a process that exists early, for its ID, and runs only when told. */
#ifndef INLAY_CAPTURE_TARGET_WORKLOAD_H
#define INLAY_CAPTURE_TARGET_WORKLOAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* How long a workload gets to end after SIGTERM. */
#define WORKLOAD_TERMINATION_MS 2000

struct workload;

/* Searches PATH for the program @name, or reports. The caller frees *@ret. */
int workload_find(const char *name, char **ret);

/*
 * Without @keep_stdout, its standard output is standard error. @event_fd, an eventfd, is signalled
 * when it ends. The result lasts as long as this process, at whose end the kernel sends the
 * workload SIGTERM. Reports its errors, as does the next.
 */
int workload_spawn(const char *program, char **argv, bool keep_stdout, int event_fd,
		   struct workload **ret);
/* Returns once the program is loaded. *@exec_time gets the trace's time just before the exec. */
int workload_run(struct workload *workload, _Atomic uint64_t *exec_time);

pid_t workload_pid(const struct workload *workload);
bool workload_has_ended(const struct workload *workload);
/* Sends SIGTERM if it is running; if it never ran, it never will. */
void workload_terminate(struct workload *workload);
/* The exit status as a shell gives it, or -1 if it never ran or has not ended in @timeout_ms. */
int workload_reap(struct workload *workload, int timeout_ms);

#endif
