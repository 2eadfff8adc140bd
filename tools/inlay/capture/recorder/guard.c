// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/guard.h"

#include <poll.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "capture/journal/recovery.h"
#include "capture/target/workload.h"
#include "util/log.h"

/* The kernel has sent it SIGTERM already, unless it has changed its user or group. */
static void end_workload(int fd)
{
	if (fd < 0 || syscall(SYS_pidfd_send_signal, fd, SIGTERM, NULL, 0))
		return;
	if (poll(&(struct pollfd){ fd, POLLIN }, 1, WORKLOAD_TERMINATION_MS) <= 0)
		syscall(SYS_pidfd_send_signal, fd, SIGKILL, NULL, 0);
}

static void *stand_by(void *context)
{
	struct recovery recovery __cleanup(recovery_clear) = {};
	struct guard *guard = context;

	if (TEMP_FAILURE_RETRY(waitpid(guard->recorder, &guard->wait_status, 0)) < 0 ||
	    guard->status->finished)
		return NULL;
	log_hold(&guard->messages);
	recovery_run(guard->tracing, &recovery);
	log_hold(NULL);
	end_workload(guard->workload_fd);
	return NULL;
}

void guard_start(struct guard *guard, pid_t recorder, struct tracing *tracing,
		 const struct recorder_status *status)
{
	sigset_t all, old;

	*guard = (struct guard){ recorder, tracing, status, .workload_fd = -1 };
	/* A signal must interrupt what the main thread waits for. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	guard->has_thread = !pthread_create(&guard->thread, NULL, stand_by, guard);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

void guard_watch_workload(struct guard *guard)
{
	if (guard->status->workload)
		guard->workload_fd = syscall(SYS_pidfd_open, guard->status->workload, 0);
}

int guard_finish(struct guard *guard)
{
	int status, err = 0;

	if (guard->has_thread)
		pthread_join(guard->thread, NULL);
	else
		stand_by(guard);
	log_release(&guard->messages);
	status = guard->wait_status;
	if (!guard->status->finished)
		err = log_fail(-ECHILD, "the recorder process died: %s",
			       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it failed");
	if (guard->workload_fd >= 0)
		close(guard->workload_fd);
	writer_clear(&guard->messages);
	guard->recorder = 0;
	return err;
}
