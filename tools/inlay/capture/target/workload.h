/* SPDX-License-Identifier: GPL-2.0-only */
/* The command to measure: a process that exists early, for its ID, and runs only when told. */
#ifndef INLAY_CAPTURE_TARGET_WORKLOAD_H
#define INLAY_CAPTURE_TARGET_WORKLOAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

#include "util/compiler.h"

/* How long a workload gets to end after SIGTERM. */
#define WORKLOAD_TERMINATION_MS 2000

struct workload;

/* Searches PATH for the program @name, or reports. The caller frees *@ret. */
int workload_find(const char *name, char **ret);

/*
 * Without @keep_stdout, its standard output is standard error. If this process ends first, the
 * kernel sends the workload SIGTERM. Reports its errors.
 */
int workload_spawn(const char *program, char **argv, bool keep_stdout, struct workload **ret);
/* Waits for the end of one that runs. */
void workload_free(struct workload *workload);
DEFINE_RELEASE(workload_release, struct workload *, workload_free)
/*
 * Returns once the program is loaded, or reports. Unless it is NULL, *@exec_time gets the trace's
 * time just before the exec.
 */
int workload_run(struct workload *workload, _Atomic uint64_t *exec_time);

pid_t workload_pid(const struct workload *workload);
/* Becomes readable when it ends. */
int workload_event_fd(const struct workload *workload);
bool workload_has_ended(const struct workload *workload);
/* Sends SIGTERM if it is running; if it never ran, it never will. */
void workload_terminate(struct workload *workload);
/* Then: the exit status as a shell gives it, or -1 if it never ran or does not end in time. */
int workload_reap(struct workload *workload);
/*
 * Waits for its end, and returns that status, or reports. It gets SIGTERM once signals_caught() is
 * true, and SIGKILL at the next signal.
 */
int workload_wait(struct workload *workload, struct rusage *usage);

#endif
