// SPDX-License-Identifier: GPL-2.0-only
/* Picks the command, and turns its result into an exit status. */
#include <fcntl.h>
#include <signal.h>

#include "cmd/commands.h"
#include "util/io/writer.h"
#include "util/log.h"
#include "util/text/suggest.h"

#define EXIT_TROUBLE 2

static const struct command *const commands[] = {
	&cmd_trace,   &cmd_record,  &cmd_report, &cmd_tree,   &cmd_browse, &cmd_fold,  &cmd_flame,
	&cmd_profile, &cmd_latency, &cmd_catch,	 &cmd_export, &cmd_diff,   &cmd_check, &cmd_reset,
};

static int print_usage(int fd)
{
	struct writer out __cleanup(writer_clear) = {};

	writer_init(&out, fd, "the usage");
	writer_str(&out, "usage: inlay [trace] [OPTION...] [-- COMMAND]\n"
			 "       inlay SUBCOMMAND [OPTION...] [FILE | -- COMMAND]\n\n"
			 "The kernel's call graphs, with their inlined functions.\n\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		writer_printf(&out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	}
	writer_str(&out, "\nExamples:\n"
			 "  inlay -G vfs_read -- head /proc/version\n"
			 "  inlay flame -o kernel.svg -- ./workload\n"
			 "  inlay report -k vmlinux trace.txt\n\n"
			 "See also: inlay SUBCOMMAND --help, inlay --version, man inlay\n");
	return writer_flush(&out);
}

static int print_version(void)
{
	struct writer out __cleanup(writer_clear) = {};

	writer_init(&out, STDOUT_FILENO, "standard output");
	writer_str(&out, "inlay " INLAY_VERSION "\noptional libraries: " INLAY_FEATURES "\n");
	return writer_flush(&out);
}

static const struct command *find_command(const char *name)
{
	struct suggestion suggestion = { .typed = name };

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(commands[i]->name, name) == 0)
			return commands[i];
		suggestion_offer(&suggestion, commands[i]->name);
	}
	if (suggestion.best)
		log_error("no subcommand is called '%s'; did you mean '%s'?", name,
			  suggestion.best);
	else
		log_error("no subcommand is called '%s'; see 'inlay --help'", name);
	log_error("to trace a program, use 'inlay -- %s'; to read a trace, 'inlay report %s'", name,
		  name);
	return NULL;
}

static int exit_status(int result, int failure_status)
{
	/* A reader that has seen enough, such as head, is no failure. */
	if (result == OPTIONS_HELPED || (result == -EPIPE && !failure_status))
		return 0;
	if (result == -ENOMEM)
		log_error("out of memory");
	if (result == -EMFILE)
		log_error("raise the limit on open files, with ulimit -n");
	if (result >= 0)
		return result;
	return failure_status ?: EXIT_TROUBLE;
}

static int run(const struct command *command, int argc, char **argv)
{
	if (!command)
		return EXIT_TROUBLE;
	return exit_status(command->run(command, argc, argv), command->failure_status);
}

/* Else the first file opened would take the place of a closed standard stream. */
static void reserve_standard_fds(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDONLY);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

int main(int argc, char **argv)
{
	static char help_option[] = "--help";
	const char *first = argc > 1 ? argv[1] : NULL;

	reserve_standard_fds();
	/* A failed write must come back as an error, so that tracefs is restored. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	if (!first) {
		print_usage(STDERR_FILENO);
		return EXIT_TROUBLE;
	}
	if (strcmp(first, "--version") == 0)
		return exit_status(print_version(), 0);
	if (strcmp(first, "help") == 0 && argc > 2)
		return run(find_command(argv[2]), 1, (char *[]){ argv[2], help_option, NULL } + 1);
	if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
		return exit_status(print_usage(STDOUT_FILENO), 0);
	if (first[0] == '-')
		return run(&cmd_trace, argc - 1, argv + 1);
	return run(find_command(first), argc - 2, argv + 2);
}
