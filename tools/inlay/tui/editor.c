// SPDX-License-Identifier: GPL-2.0-only
#include "tui/editor.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

#include "tui/screen.h"
#include "util/containers/intern.h"

#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

const char *editor_command(void)
{
	const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");

	if (visual && *visual)
		return visual;
	return editor && *editor ? editor : "vi";
}

static int run_and_wait(const char *script, const char *place, const char *path, int keys)
{
	pid_t pid = fork();
	int status;

	if (pid < 0)
		return -errno;
	if (pid == 0) {
		static const int ignored[] = { SIGINT, SIGQUIT, SIGPIPE, SIGXFSZ };

		for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
			signal(ignored[i], SIG_DFL);
		dup2(keys, STDIN_FILENO);
		execl("/bin/sh", "sh", "-c", script, "sh", place, path, NULL);
		_exit(EXIT_NOT_FOUND);
	}
	while (waitpid(pid, &status, 0) < 0) {
		if (errno != EINTR)
			return -errno;
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}

int editor_run(const char *path, unsigned int line)
{
	/* The path is from debug info: it is neither given to the shell nor taken for an option. */
	const char *script = intern_printf("%s \"$@\"", editor_command());
	const char *file = intern_printf("%s%s", *path == '/' ? "" : "./", path);
	const char *place = intern_printf("+%u", line);
	const struct sigaction ignore = { .sa_handler = SIG_IGN };
	struct sigaction on_interrupt, on_quit;
	int ret;

	if (!script || !file || !place)
		return -ENOMEM;
	/* Those keys are meant for the editor. */
	sigaction(SIGINT, &ignore, &on_interrupt);
	sigaction(SIGQUIT, &ignore, &on_quit);
	ret = run_and_wait(script, place, file, screen_suspend());
	screen_resume();
	sigaction(SIGINT, &on_interrupt, NULL);
	sigaction(SIGQUIT, &on_quit, NULL);
	return ret;
}
