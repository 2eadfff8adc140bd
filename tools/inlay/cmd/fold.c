// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/commands.h"
#include "output/export/folded.h"
#include "session/stacks.h"
#include "util/io/outfile.h"

static const struct option_spec fold_options[] = {
	{ 'o', "output", "FILE", OPTION_STRING, 0, "write to FILE, not to standard output" },
	{},
};

static int run_fold(const struct command *command, int argc, char **argv)
{
	struct settings settings __cleanup(settings_clear) = {};
	struct outfile out __cleanup(outfile_discard) = {};
	struct view view __cleanup(view_close) = {};
	struct tree *tree __cleanup(tree_release) = NULL;
	struct tree_config config = {};
	const char *output = NULL;
	const struct option_group groups[] = {
		{ "Output", fold_options, &output },
		{ "Stacks", stacks_options, &config },
		VIEW_OPTION_GROUPS(&settings),
		{},
	};
	int err = settings_parse(&settings, command, groups, argc, argv);

	/* The output first: a wrong path must not cost a live run. */
	err = err ?: view_open_output(&out, output, &settings);
	err = err ?: view_open(&view, command, &settings, stacks_needs(&config));
	if (err || !view.source)
		return err;

	err = stacks_read(&view, &config, &tree);
	err = err ?: folded_write(&out.writer, tree);
	err = err ?: outfile_commit(&out);
	return err ?: view_summarize(&view);
}

const struct command cmd_fold = {
	.name = "fold",
	.summary = "print folded stacks, for flamegraph.pl and other tools",
	.usage = "[OPTION...] FILE\n"
		 "[OPTION...] -- COMMAND\n",
	.examples = "inlay fold -- ./workload | flamegraph.pl > kernel.svg\n"
		    "inlay fold -k vmlinux --weight=calls --root=none trace.txt\n",
	.run = run_fold,
};
