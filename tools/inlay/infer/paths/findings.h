/* SPDX-License-Identifier: GPL-2.0-only */
/* What a search of paths is given, and what it finds. */
#ifndef INLAY_INFER_PATHS_FINDINGS_H
#define INLAY_INFER_PATHS_FINDINGS_H

#include "symbols/symbols.h"

/* What the trace says of one call. Interrupts are left out. */
struct path_call {
	struct path_call *callees, *next; /* in the order in which they ran */
	const struct function *function;
	const struct symbol *symbol; /* NULL if it is not known */
	const struct place *site; /* of its return address; NULL if that is not known */
	const uint64_t *args; /* @nr_args registers */
	const uint64_t *syscall_args; /* six, if its first argument is their struct pt_regs */
	uint64_t result;
	uint8_t nr_args;
	bool has_result;
	bool is_tail; /* its parent jumped to it */
	bool may_lack_callees; /* by a filter, a limit of depth or lost events */
};

/* One function on the way to a line, and the position in it at which the way goes on. */
struct path_frame {
	const struct function *function;
	struct position position;
	bool is_inlined, is_untraced;
	bool is_inferred; /* it is traced, but its result was not recorded */
};

enum candidate_kind {
	CANDIDATE_TEST, /* after this test, the result is settled */
	CANDIDATE_CONSTANT, /* the result is made here, and no test leads to it */
	CANDIDATE_FAULT, /* an access to memory faulted here */
	/* With these, the result was made somewhere else, and only comes into sight here. */
	CANDIDATE_VALUE, /* it was read from memory, computed or passed in */
	CANDIDATE_CALL, /* a function that could not be followed returned it */
};

/* A line may be offered only because the line table leaves a doubt, which the source can settle. */
enum candidate_caveat {
	CAVEAT_MERGED = BIT(0), /* if it is a test, it may have been merged with its neighbour */
	CAVEAT_CONSTANT = BIT(1), /* the constant has this line, which may be that of other code */
	CAVEAT_CALLER = BIT(2), /* it may make the error from what an inlined function answers */
	CAVEAT_HEADER = BIT(3), /* it lies in a header, and may only answer a question */
};

struct candidate {
	enum candidate_kind kind;
	const struct path_frame *frames; /* from the call that was asked about down to the line */
	size_t nr_frames;
	unsigned int last_line; /* of the text that is worth showing with a test, or 0 */
	unsigned int case_line; /* of a switch: where the source has the error, or 0 */
	/* The call whose result the test looked at, or NULL. */
	const struct path_call *tested;
	bool is_tested_known;
	int64_t tested_result;
	unsigned int caveats; /* enum candidate_caveat */
	unsigned int test_line; /* that leads to CAVEAT_CONSTANT's line, or 0 */
	size_t nr_inner; /* frames that follow its own, of CAVEAT_CALLER's inlined function */
	unsigned int cost; /* of the assumptions that its best path needs */
};

/* Why the true line may be none of the candidates. */
enum path_gap {
	GAP_NONE,
	GAP_NO_CODE, /* the machine code of a function is not at hand */
	GAP_NOT_UNDERSTOOD,
	GAP_TOO_LARGE, /* the search gave up */
	GAP_NO_LINES, /* the line table does not tell the tests apart */
	GAP_NO_PATH, /* no path fits the trace */
};

struct findings {
	struct candidate *candidates; /* the likeliest first */
	size_t count;
	enum path_gap gap;
	const struct function *gap_in;
	unsigned int syscall_args_read; /* a bit for each on which the findings may depend */
};

#endif
