// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: fail-call fail|kill N REPORT INLAY [ARGUMENT...]
 *
 * Runs inlay, and has its Nth system call fail, or kills both its processes there. Calls count from
 * where it sets out to start the recorder, as nothing is changed before. A run of reads or writes
 * of one fd counts once. REPORT gets the call and its error, or "none" and the number of calls.
 */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__

#define CALL(name, errnum)                \
	{                                 \
#name, SYS_##name, errnum \
	}
#define OPTIONS \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC)

/* Those that a lack of something, or a fault, can make fail. */
static const struct call {
	const char *name;
	unsigned long nr;
	int errnum;
} calls[] = {
	CALL(openat, EMFILE),	  CALL(pipe2, EMFILE),	 CALL(socketpair, EMFILE),
	CALL(eventfd2, EMFILE),	  CALL(fcntl, EMFILE),	 CALL(pidfd_open, EMFILE),
	CALL(mmap, ENOMEM),	  CALL(mremap, ENOMEM),	 CALL(mprotect, ENOMEM),
	CALL(newfstatat, ENOMEM), CALL(access, ENOMEM),	 CALL(mkdir, ENOMEM),
	CALL(rmdir, ENOMEM),	  CALL(poll, ENOMEM),	 CALL(ppoll, ENOMEM),
	CALL(sendto, ENOMEM),	  CALL(clone, EAGAIN),	 CALL(clone3, EAGAIN),
	CALL(flock, ENOLCK),	  CALL(read, EIO),	 CALL(pread64, EIO),
	CALL(write, EIO),	  CALL(pwrite64, EIO),	 CALL(writev, EIO),
	CALL(splice, EIO),	  CALL(getdents64, EIO), CALL(fstatfs, EIO),
	CALL(ftruncate, EIO),	  CALL(fallocate, EIO),	 CALL(fsync, EIO),
	CALL(rename, EIO),	  CALL(linkat, EIO),	 CALL(unlink, EIO),
};

static unsigned long nr_calls;

/* The call that a task is about to make, if it counts. */
static const struct call *count(const struct user_regs_struct *regs)
{
	static unsigned long last_nr, last_fd;
	bool repeats = regs->orig_rax == last_nr && regs->rdi == last_fd;

	/* The kernel has this in rax at an entry. */
	if ((long)regs->rax != -ENOSYS || (!nr_calls && regs->orig_rax != SYS_socketpair))
		return NULL;
	last_nr = regs->orig_rax;
	last_fd = regs->rdi;
	for (size_t i = 0; i < sizeof(calls) / sizeof(*calls); i++) {
		if (calls[i].nr == last_nr && !(repeats && calls[i].errnum == EIO)) {
			nr_calls++;
			return &calls[i];
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	const struct call *struck = NULL;
	int status, exit_status = 0;
	pid_t inlay, task;
	FILE *report;

	if (argc < 5)
		return 125;
	inlay = fork();
	if (!inlay) {
		ptrace(PTRACE_TRACEME, 0, 0, 0);
		execvp(argv[4], argv + 4);
		_exit(127);
	}
	waitpid(inlay, &status, 0);
	ptrace(PTRACE_SETOPTIONS, inlay, 0, OPTIONS);
	ptrace(PTRACE_SYSCALL, inlay, 0, 0);

	while ((task = waitpid(-1, &status, __WALL)) > 0) {
		int number = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
		struct user_regs_struct regs;
		const struct call *call = NULL;

		if (task == inlay && !number)
			exit_status = WIFEXITED(status) ? WEXITSTATUS(status) :
							  128 + WTERMSIG(status);
		if (number == (SIGTRAP | 0x80) && !ptrace(PTRACE_GETREGS, task, 0, &regs))
			call = count(&regs);
		if (call && nr_calls == strtoul(argv[2], NULL, 10)) {
			struck = call;
			regs.orig_rax = -1;
			regs.rax = -call->errnum;
			ptrace(PTRACE_SETREGS, task, 0, &regs);
		}
		if (struck && !strcmp(argv[1], "kill")) {
			kill(inlay, SIGKILL);
			kill(task, SIGKILL);
		}
		/* A new task starts with SIGSTOP. */
		if ((number & ~0x80) == SIGTRAP || number == SIGSTOP)
			number = 0;
		ptrace(struck && !strcmp(argv[1], "fail") ? PTRACE_CONT : PTRACE_SYSCALL, task, 0,
		       number);
	}

	report = fopen(argv[3], "w");
	if (!report)
		return 125;
	if (struck)
		fprintf(report, "%s %s\n", struck->name, strerror(struck->errnum));
	else
		fprintf(report, "none %lu\n", nr_calls);
	return fclose(report) ? 125 : exit_status;
}

#else

/* The guests are x86-64. */
int main(void)
{
	return 125;
}

#endif
