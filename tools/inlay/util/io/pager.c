// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "util/log.h"

/* What the shell exits with if it cannot run, or cannot find, a command. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static struct pager running;

static int wait_for(const struct pager *pager)
{
	int status = 0;

	close(pager->fd);
	while (waitpid(pager->pid, &status, 0) < 0 && errno == EINTR)
		;
	return status;
}

/* A pager survives Ctrl-C, and must not be left to share the terminal with the shell. */
static void die_after_pager(int number)
{
	if (running.pid)
		wait_for(&running);
	signal(number, SIG_DFL);
	raise(number);
}

static void outlive(const struct pager *pager)
{
	struct sigaction old;

	running = *pager;
	if (!sigaction(SIGINT, NULL, &old) && old.sa_handler == SIG_DFL)
		signal(SIGINT, die_after_pager);
}

static const char *choose_pager(void)
{
	const char *chosen = getenv("INLAY_PAGER") ?: getenv("PAGER");

	if (chosen)
		return *chosen && strcmp(chosen, "cat") != 0 ? chosen : NULL;
	return access("/usr/bin/less", X_OK) == 0 ? "/usr/bin/less" : NULL;
}

void pager_start(struct pager *pager)
{
	const char *command = isatty(STDOUT_FILENO) ? choose_pager() : NULL;
	int ends[2];
	pid_t pid;

	*pager = (struct pager){ .fd = STDOUT_FILENO };
	if (!command || pipe2(ends, O_CLOEXEC))
		return;
	/* Quit if it fits the screen, show colours, cut long lines, and leave the text there. */
	setenv("LESS", "FRSX", 0);
	pid = fork();
	if (pid == 0) {
		signal(SIGPIPE, SIG_DFL);
		dup2(ends[0], STDIN_FILENO);
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(EXIT_NOT_FOUND);
	}
	close(ends[0]);
	if (pid < 0) {
		close(ends[1]);
		return;
	}
	*pager = (struct pager){ .pid = pid, .fd = ends[1] };
	outlive(pager);
}

int pager_finish(struct pager *pager)
{
	int status;

	if (!pager->pid)
		return 0;
	status = wait_for(pager);
	running = *pager = (struct pager){ .fd = STDOUT_FILENO };
	if (WIFEXITED(status) &&
	    (WEXITSTATUS(status) == EXIT_CANNOT_RUN || WEXITSTATUS(status) == EXIT_NOT_FOUND))
		return log_fail(
			-ENOENT,
			"cannot run the pager '%s'\nset INLAY_PAGER to another, or use --no-pager",
			choose_pager());
	return 0;
}
