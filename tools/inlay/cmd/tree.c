// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay tree. */
#include "session/views/tree.h"
#include "cmd/commands.h"
#include "cmd/options/common.h"

#define DEFAULT_LINES 100

#define FIELD(name) offsetof(struct tree_options, name)

static const struct option_spec tree_options[] = {
	{ 0, "lines", "N", OPTION_CUSTOM, FIELD(max_lines),
	  "cut the tree to at most N lines, 1 or more (default: 100)", parse_positive },
	{ 0, "all", NULL, OPTION_FLAG, FIELD(all), "cut nothing: a line for every frame" },
	{ 0, "callers", "FUNCTION", OPTION_STRING, FIELD(callers_of),
	  "the inverted tree: FUNCTION, and who calls it" },
	{ 0, "srcline", NULL, OPTION_FLAG, FIELD(srcline),
	  "keep call sites apart, and add their files and lines" },
	{ 0, "json", NULL, OPTION_FLAG, FIELD(json), "print JSON, not a table" },
	{ 0, "ascii", NULL, OPTION_FLAG, FIELD(ascii), "draw the branches with ASCII only" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "write to FILE, not to standard output" },
	{},
};

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	struct tree_options tree = { .stacks.root = ROOT_NONE, .max_lines = DEFAULT_LINES };
	const struct option_group groups[] = {
		{ "The tree", tree_options, &tree },
		{ "Stacks", stacks_options, &tree.stacks },
		{ "Sampling", sampling_options, &options },
		VIEW_OPTION_GROUPS(&options),
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err)
		err = check_input(command, &options);
	if (err)
		return err;
	return tree_show(&tree, &options);
}

const struct command cmd_tree = {
	.name = "tree",
	.summary = "merge all calls into one tree that fits on a page",
	.usage = "[OPTION...] FILE\n"
		 "[OPTION...] -- COMMAND\n",
	.examples = "inlay tree -G tcp_sendmsg -- ./client\n"
		    "inlay tree -G kernel_clone --lines 40 --srcline inlay.dat\n"
		    "inlay tree --callers kmem_cache_alloc_noprof inlay.dat\n",
	.run = run,
};
