// SPDX-License-Identifier: GPL-2.0-only
#include "util/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "util/compiler.h"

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
		_exit(127);
	}
	close(ends[0]);
	if (pid > 0)
		*pager = (struct pager){ .pid = pid, .fd = ends[1] };
	else
		close(ends[1]);
}

void pager_finish(struct pager *pager)
{
	if (!pager->pid)
		return;
	close(pager->fd);
	while (waitpid(pager->pid, NULL, 0) < 0 && errno == EINTR)
		;
	*pager = (struct pager){ .fd = STDOUT_FILENO };
}
