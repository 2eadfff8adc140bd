// SPDX-License-Identifier: GPL-2.0-only
/*
 * make-recording FILE [NAME=VALUE...]: writes a synthetic recording, as a .part if FILE ends so, and
 * else as a trace.dat. With from=PART, converts that instead. With stacks=1, prints each call as a
 * line of folded stacks. Ends by printing the number of records lost to standard error.
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>

#include "format/dat/writer.h"
#include "support/synth_load.h"
#include "util/io/file.h"

static const char *text_setting(char **argv, const char *name)
{
	size_t len = strlen(name);

	for (; *argv; argv++) {
		if (strncmp(*argv, name, len) == 0 && (*argv)[len] == '=')
			return *argv + len + 1;
	}
	return NULL;
}

static uint64_t setting(char **argv, const char *name)
{
	return strtoull(text_setting(argv, name) ?: "0", NULL, 10);
}

static void print_stack(const struct synth_call *call, void *context)
{
	fputs(call->comm, stdout);
	for (int i = 0; i <= call->depth; i++)
		printf(";f%u", call->funcs[i]);
	puts(" 1");
}

static void generate(char **argv, int fd)
{
	struct synth_kernel kernel = { .era = setting(argv, "era"),
				       .big_endian = setting(argv, "big-endian"),
				       .is_32bit = setting(argv, "32-bit"),
				       .args = setting(argv, "args"),
				       .function_stream = setting(argv, "function-stream"),
				       .hidden_symbols = setting(argv, "hidden-symbols"),
				       .nr_cpus = setting(argv, "cpus"),
				       .page_size = setting(argv, "page-size") };
	struct synth_load load = { .seed = setting(argv, "seed"),
				   .nr_calls = setting(argv, "calls"),
				   .lifetime = setting(argv, "lifetime"),
				   .nr_pids = setting(argv, "pids"),
				   .loss_interval = setting(argv, "loss-interval"),
				   .observe = setting(argv, "stacks") ? print_stack : NULL };
	struct synth synth;

	synth_start(&synth, &kernel, fd);
	synth_marker(&synth, "start\n");
	synth_run(&synth, &load);
	synth_finish(&synth, true);
	fprintf(stderr, "%" PRIu64 "\n", load.nr_lost);
}

int main(int argc, char **argv)
{
	const char *from = text_setting(argv, "from");
	int out, part;

	if (argc < 2)
		errx(2, "usage: make-recording FILE [NAME=VALUE...]");
	out = open(argv[1], O_RDWR | O_CREAT | O_TRUNC, 0666);
	if (out < 0)
		err(2, "%s", argv[1]);
	if (strcmp(strrchr(argv[1], '.') ?: "", ".part") == 0) {
		generate(argv, out);
		return 0;
	}

	part = from ? open(from, O_RDONLY) : file_open_temporary();
	if (part < 0)
		err(2, "%s", from ?: "a temporary file");
	if (!from)
		generate(argv, part);
	if (dat_write(part, "", out))
		errx(2, "cannot write %s", argv[1]);
	return 0;
}
