// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/folded.h"
#include "support/memory_file.h"
#include "support/tap.h"
#include "util/io/writer.h"
#include "util/log.h"

static int describe_stack(const struct folded_stack *stack, void *data)
{
	struct writer *out = data;

	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct folded_frame *frame = &stack->frames[i];

		writer_printf(out, "%s<%s>", i < stack->nr_shared ? "=" : "",
			      frame->function->name);
		if (frame->mark)
			writer_char(out, frame->mark);
	}
	if (stack->has_before)
		writer_printf(out, " %g to", stack->before);
	writer_printf(out, " %g\n", stack->count);
	return 0;
}

static void check(const char *name, const char *text, const char *want, uint64_t nr_bad)
{
	const struct source_config config = { .accept_folded = true };
	struct source *source __cleanup(source_release) = NULL;
	struct writer out __cleanup(writer_clear) = {};

	source_open(memory_file(text, strlen(text)), &config, &source);
	must(source);
	is_str(folded_read(source, describe_stack, &out) ? NULL : writer_string(&out), want, name);
	is_int(source->info.nr_unknown_lines, nr_bad, "... with so many bad lines");
}

int main(void)
{
	log_set_level(LOG_ERROR);
	check("suffixes become marks", "a;b_[k];c_[i];d_[j];e_[w];f_[u];g_[x];_[k] 1\n",
	      "<a><b>k<c>i<d>j<e>w<f>u<g_[x]><_[k]> 1\n", 0);
	check("only whole frames are shared", "a;b;c 1\na;b;cd 2\na;bb;cd 3\na 4\na;b 5\n",
	      "<a><b><c> 1\n=<a>=<b><cd> 2\n=<a><bb><cd> 3\n<a> 4\n<a><b> 5\n", 0);
	check("counts may have fractions and exponents", "a;b 1.5\nc;d\t2e+06 \ne;f 0",
	      "<a><b> 1.5\n<c><d> 2e+06\n<e><f> 0\n", 0);
	check("names may hold spaces, numbers and Rust's arrays",
	      "Web Content;<[T; 4] as X>::f 1\nx;thread 7 2\n",
	      "<Web Content><<[T; 4] as X>::f> 1\n<x><thread 7> 2\n", 0);
	check("two counts", "a;b 1 2\nc 0 3.5\n", "<a><b> 1 to 2\n<c> 0 to 3.5\n", 0);
	check("a byte-order mark, CRLF, comments and blank lines", "\ufeffa;b 1\r\n\r\n# c 1\r\n",
	      "<a><b> 1\n", 0);
	check("lines without a count or a frame are skipped",
	      "a;b 1\na;c\nd;e 2\nf;g -1\nh;i 3\n;; 4\nj;k 1,5\n", "<a><b> 1\n<d><e> 2\n<h><i> 3\n",
	      4);
	return done_testing();
}
