/* SPDX-License-Identifier: GPL-2.0-only */
/* One frame as perf, bpftrace and bcc print it: "[ADDRESS] NAME[+OFFSET] [(FILE)]". */
#ifndef INLAY_INPUT_STACKS_FRAME_LINE_H
#define INLAY_INPUT_STACKS_FRAME_LINE_H

#include "input/scan.h"

struct frame_line {
	uint64_t addr, offset;
	bool has_addr, has_offset;
	struct slice name; /* empty if the tool did not know it */
	struct slice dso; /* perf's word for the file that holds the code; may be empty */
	bool is_marked_kernel;
	bool is_inlined;
};

/* Whose code a frame is. */
enum frame_side {
	SIDE_UNKNOWN,
	SIDE_KERNEL,
	SIDE_USER,
	SIDE_GUEST,
};

/* perf's frames always start with an address. False if the trimmed @text does not. */
bool frame_line_parse_perf(struct slice text, struct frame_line *ret);
/* To bpftrace and bcc, any text is a frame. */
void frame_line_parse_bpf(struct slice text, struct frame_line *ret);

enum frame_side frame_line_side(const struct frame_line *frame);
/* Of a frame of the kernel, as its file is spelled. Empty for vmlinux. */
struct slice frame_line_module(const struct frame_line *frame);

#endif
