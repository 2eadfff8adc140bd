// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/untraced.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "capture/counters/counter.h"
#include "trace/facts.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/signals.h"

static const char *const counter_names[] = {
	"cycles:k",   "instructions:k", "cache-misses:k",
	"task-clock", "page-faults",	"context-switches",
};

struct run {
	pid_t pid;
	int socket; /* lets the child go on, and brings back the errno of a failed exec */
	struct counter *counters[ARRAY_SIZE(counter_names)]; /* NULL if the machine lacks it */
};

static void run_clear(struct run *run)
{
	fd_release(&run->socket);
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++)
		counter_free(run->counters[i]);
}

static void open_counters(struct run *run)
{
	struct pmus pmus __cleanup(pmus_clear) = {};
	int err = pmus_read(&pmus, "/sys");

	if (err) {
		log_debug("cannot list the PMUs: %s", log_strerror(-err));
		pmus_clear(&pmus);
		pmus.partial = true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++) {
		err = counter_open(counter_names[i], &pmus, run->pid, &run->counters[i]);
		if (err)
			log_debug("no counter %s: %s", counter_names[i], log_strerror(-err));
	}
}

static void exec_when_told(int socket, char **workload)
{
	int reason;
	char go;

	signal(SIGPIPE, SIG_DFL);
	/* If inlay is gone already, nobody tells it to go on. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (recv(socket, &go, 1, 0) == 1) {
		execvp(workload[0], workload);
		reason = errno;
		send(socket, &reason, sizeof(reason), MSG_NOSIGNAL);
	}
	_exit(127);
}

static int prepare(struct run *run, char **workload)
{
	int ends[2], child_end __cleanup(fd_release) = -1;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return log_errno("cannot run %s", workload[0]);
	run->socket = ends[0];
	child_end = ends[1];
	run->pid = fork();
	if (run->pid < 0)
		return log_errno("cannot run %s", workload[0]);
	if (!run->pid) {
		close(run->socket);
		exec_when_told(child_end, workload);
	}
	open_counters(run);
	return 0;
}

static int wait_for_end(const struct run *run, int *status, struct rusage *usage)
{
	for (int ending = SIGTERM;;) {
		if (signals_caught()) {
			kill(run->pid, ending);
			ending = SIGKILL;
		}
		if (wait4(run->pid, status, 0, usage) >= 0)
			return 0;
		if (errno != EINTR)
			return log_errno("cannot wait for the command");
	}
}

static int set_number(struct trace_info *info, const char *key, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	return trace_info_set_fact(info, key, text);
}

static uint64_t timeval_ns(struct timeval time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_usec * NSEC_PER_USEC;
}

static int store_counters(const struct run *run, struct trace_info *info)
{
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++) {
		uint64_t count;
		char key[64];

		if (!run->counters[i] || counter_read(run->counters[i], &count))
			continue;
		snprintf(key, sizeof(key), FACT_UNTRACED_COUNTER "%s", counter_names[i]);
		if (set_number(info, key, count))
			return -ENOMEM;
	}
	return 0;
}

int untraced_run(char **workload, struct trace_info *info)
{
	struct run run __cleanup(run_clear) = { .socket = -1 };
	int status, reason, err = prepare(&run, workload);
	uint64_t start_ns = clock_now_ns(), wall_ns;
	struct rusage usage;

	if (err)
		return err;
	send(run.socket, "", 1, MSG_NOSIGNAL);
	err = wait_for_end(&run, &status, &usage);
	wall_ns = clock_now_ns() - start_ns;
	if (err)
		return err;
	if (recv(run.socket, &reason, sizeof(reason), MSG_DONTWAIT) == sizeof(reason))
		return log_fail(-reason, "cannot run %s: %s", workload[0], log_strerror(reason));

	status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	if (set_number(info, FACT_UNTRACED_EXIT_STATUS, status) ||
	    set_number(info, FACT_UNTRACED_WALL_NS, wall_ns) ||
	    set_number(info, FACT_UNTRACED_SYSTEM_NS, timeval_ns(usage.ru_stime)) ||
	    set_number(info, FACT_UNTRACED_USER_NS, timeval_ns(usage.ru_utime)))
		return -ENOMEM;
	return store_counters(&run, info);
}
