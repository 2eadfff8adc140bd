// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/workload.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "capture/machine.h"
#include "util/log.h"
#include "util/signals.h"

#define DEFAULT_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define STACK_SIZE (256 << 10)

/*
 * Until its exec the child shares this process's memory. A copy would have to be torn down inside
 * the exec, and the trace would show that as the workload's doing.
 */
struct workload {
	const char *program;
	char **argv;
	bool keep_stdout;
	pthread_t thread;
	bool has_thread;
	int event_fd;
	int go[2]; /* a byte lets the child run, and the end of the pipe makes it give up */
	sem_t progress; /* posted when the child exists, and again when it has left this memory */
	_Atomic uint64_t *exec_time;

	pid_t pid;
	int errnum;
	bool ran;
	atomic_bool ended;
	_Alignas(16) char stack[STACK_SIZE];
};

/* Sets errno if it is not. */
static bool is_program(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	errno = EACCES;
	return S_ISREG(status.st_mode) && !access(path, X_OK);
}

int workload_find(const char *name, char **ret)
{
	const char *path = getenv("PATH") ?: DEFAULT_PATH;

	if (strchr(name, '/')) {
		if (!is_program(name))
			return log_fail(-ENOENT, "cannot run %s: %s", name,
					errno == EACCES && !access(name, F_OK) ?
						"not an executable file" :
						strerror(errno));
		*ret = strdup(name);
		return *ret ? 0 : -ENOMEM;
	}
	do {
		char *candidate __cleanup(memory_release) = NULL;
		int len = strcspn(path, ":");

		if (asprintf(&candidate, "%.*s%s/%s", len, path, len ? "" : ".", name) < 0)
			return -ENOMEM;
		if (is_program(candidate)) {
			*ret = take(candidate);
			return 0;
		}
		if (errno == ENOMEM || errno == EIO)
			return log_errno("cannot run %s", candidate);
		path += len;
	} while (*path++);
	return log_fail(-ENOENT, "cannot run %s: no such command in PATH", name);
}

static int run_child(void *context)
{
	struct workload *workload = context;
	ssize_t got;
	char byte;

	/* The first part of the exec is traced under the name that the task had before. */
	prctl(PR_SET_NAME, basename(workload->program));
	/* The parent is the thread look_after(). If that is dead already, the pipe is at its end. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	signal(SIGTERM, SIG_DFL);
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	if (!workload->keep_stdout)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	close(workload->go[1]);
	/* This fails, and takes the page faults that would else be traced. */
	execvp("/", workload->argv);
	machine_trace_time();

	workload->pid = getpid();
	sem_post(&workload->progress);
	do
		got = read(workload->go[0], &byte, 1);
	while (got < 0 && errno == EINTR);

	if (got == 1) {
		if (workload->exec_time)
			*workload->exec_time = machine_trace_time();
		execvp(workload->program, workload->argv);
		workload->errnum = errno;
	}
	_exit(127);
}

/* A thread that lends itself to the child until the exec, and then waits for the child's end. */
static void *look_after(void *context)
{
	struct workload *workload = context;
	pid_t pid = clone(run_child, workload->stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD,
			  workload);
	siginfo_t info;

	if (pid < 0)
		workload->errnum = errno;
	sem_post(&workload->progress);
	/* The ID must stay the child's for as long as a signal may be sent to it. */
	while (pid > 0 && waitid(P_PID, pid, &info, WEXITED | WNOWAIT) && errno == EINTR)
		;
	workload->ended = true;
	eventfd_write(workload->event_fd, 1);
	return NULL;
}

static int await_progress(struct workload *workload)
{
	while (sem_wait(&workload->progress) && errno == EINTR)
		;
	if (workload->errnum || !workload->pid)
		return log_fail(-workload->errnum, "cannot run %s: %s", workload->program,
				strerror(workload->errnum ?: EINTR));
	return 0;
}

int workload_spawn(const char *program, char **argv, bool keep_stdout, struct workload **ret)
{
	struct workload *workload __cleanup(workload_release) = calloc(1, sizeof(*workload));
	int err;

	if (!workload)
		return -ENOMEM;
	workload->program = program;
	workload->argv = argv;
	workload->keep_stdout = keep_stdout;
	workload->go[0] = workload->go[1] = -1;
	sem_init(&workload->progress, 0, 0);

	workload->event_fd = eventfd(0, EFD_CLOEXEC);
	if (workload->event_fd < 0 || pipe2(workload->go, O_CLOEXEC))
		return log_errno("cannot run %s", program);
	err = pthread_create(&workload->thread, NULL, look_after, workload);
	if (err)
		return log_fail(-err, "cannot run %s: %s", program, strerror(err));
	workload->has_thread = true;
	err = await_progress(workload);
	if (!err)
		*ret = take(workload);
	return err;
}

void workload_free(struct workload *workload)
{
	fd_release(&workload->go[1]);
	if (workload->has_thread)
		pthread_join(workload->thread, NULL);
	fd_release(&workload->go[0]);
	fd_release(&workload->event_fd);
	free(workload);
}

int workload_run(struct workload *workload, _Atomic uint64_t *exec_time)
{
	int err;

	workload->exec_time = exec_time;
	if (write(workload->go[1], "", 1) != 1)
		return log_errno("cannot run %s", workload->program);
	err = await_progress(workload);
	workload->ran = !err;
	return err;
}

pid_t workload_pid(const struct workload *workload)
{
	return workload->pid;
}

int workload_event_fd(const struct workload *workload)
{
	return workload->event_fd;
}

bool workload_has_ended(const struct workload *workload)
{
	return workload->ended;
}

void workload_terminate(struct workload *workload)
{
	if (!workload->ended)
		kill(workload->pid, workload->ran ? SIGTERM : SIGKILL);
}

static int shell_status(int status)
{
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int workload_reap(struct workload *workload)
{
	struct pollfd end = { workload->event_fd, POLLIN };
	int status;

	TEMP_FAILURE_RETRY(poll(&end, 1, WORKLOAD_TERMINATION_MS));
	if (!workload->ended) {
		log_warning("%s (PID %d) is still running after SIGTERM", workload->argv[0],
			    workload->pid);
		return -1;
	}
	if (waitpid(workload->pid, &status, 0) < 0 || !workload->ran)
		return -1;
	return shell_status(status);
}

int workload_wait(struct workload *workload, struct rusage *usage)
{
	int status, ending = SIGTERM;

	do {
		if (signals_caught()) {
			kill(workload->pid, ending);
			ending = SIGKILL;
		}
		if (wait4(workload->pid, &status, 0, usage) >= 0)
			return shell_status(status);
	} while (errno == EINTR);
	return log_errno("cannot wait for the command");
}
