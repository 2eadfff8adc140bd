// SPDX-License-Identifier: GPL-2.0-only
/*
 * list-samples RECORDING VMLINUX [MODULES...]: for check-samples. Prints the address of _stext, and
 * then a line for each kernel sample: its sites, a tab, and the frames that inlay gives it. Both
 * start with the outermost. Frames that were inferred have no site, and are left out.
 */
#include <err.h>
#include <inttypes.h>

#include "session/samples.h"

static int print_sample(struct sample_sink *sink, const struct sample *sample,
			const struct source_stack *stack)
{
	if (sample->type != SAMPLE_KERNEL || sample->counter)
		return 0;
	for (unsigned int i = sample->stack.nr_sites; i-- > 0;) {
		const struct site_ref *site = sample->stack.sites[i];

		printf("%" PRIx64 ",%s,%" PRIx64 ",%s ", site->addr, site->symbol ?: "",
		       (uint64_t)site->offset, site->module ?: "");
	}
	putchar('\t');
	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct stack_frame *frame = &stack->frames[i];

		if (frame->kind != FRAME_MARKER && !(frame->flags & FRAME_INFERRED))
			printf("%s%s,%s,%u", frame->kind == FRAME_INLINE ? ";" : " ",
			       frame->function->source_name, frame->position.file ?: "",
			       frame->position.line);
	}
	putchar('\n');
	return 0;
}

int main(int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = { .sample = true };
	struct session session __cleanup(session_close) = {};
	int err;

	if (argc < 3)
		errx(2, "usage: list-samples RECORDING VMLINUX [MODULES...]");
	options.debuginfo.vmlinux = argv[2];
	err = strlist_add(&options.inputs, argv[1]);
	for (int i = 3; i < argc && !err; i++)
		err = strlist_add(&options.debuginfo.modules, argv[i]);
	if (err || session_open(&session, &options, NEEDS_SAMPLES | NEEDS_SOURCES))
		return 2;
	printf("%" PRIx64 "\n", session.source->info.stext);
	return samples_run(&session, &(struct sample_sink){ print_sample }) ? 2 : 0;
}
