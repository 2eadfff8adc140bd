// SPDX-License-Identifier: GPL-2.0-only
/* Spells errors, results and doubts. */
#include "output/errors/words.h"

#include "util/text/errnames.h"

void say_error(struct writer *out, int error)
{
	const char *name = error ? errno_name(error) : "NULL";

	if (name)
		writer_str(out, name);
	else
		writer_int(out, -error);
}

void say_result(struct writer *out, const struct tested_call *tested)
{
	if (tested->kind == RESULT_NUMBER)
		writer_int(out, tested->result);
	else if (tested->kind == RESULT_BOOL)
		writer_str(out, tested->result ? "true" : "false");
	else if (tested->kind != RESULT_UNKNOWN)
		say_error(out, tested->result);
}

void say_doubt(struct writer *out, const struct explanation *explanation)
{
	static const char *const gaps[] = {
		[GAP_NO_CODE] = "the machine code of %s is not at hand",
		[GAP_NOT_UNDERSTOOD] = "not all the machine code of %s is understood",
		[GAP_TOO_LARGE] = "the search gave up in %s, which has too many paths",
		[GAP_NO_LINES] = "the line table of %s may give a test the line of another",
		[GAP_NO_PATH] = "no path through %s makes exactly the traced calls",
	};

	if (explanation->gap)
		writer_printf(out, gaps[explanation->gap], explanation->gap_in->name);
	else if (explanation->lead)
		writer_str(out, "the error cannot be followed back to where it is made");
}
