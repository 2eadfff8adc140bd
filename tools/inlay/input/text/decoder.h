/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns parsed lines into events, with what earlier lines have said: tasks, markers, interrupts. */
#ifndef INLAY_INPUT_TEXT_DECODER_H
#define INLAY_INPUT_TEXT_DECODER_H

#include "input/lines.h"
#include "input/text/batch.h"
#include "input/text/survey.h"

struct text_decoder;

/* What a decoder works on. All of it remains the caller's. */
struct text_context {
	struct stream *stream;
	struct text_survey survey;
	struct trace_info *info;
	struct bad_lines bad;
	struct text_batch batch;
	uint64_t number; /* of the last line consumed */
	bool warned_of_omission, warned_of_cpus; /* on any pass */
};

/* NULL if out of memory. */
struct text_decoder *text_decoder_new(struct text_context *context);
/* Accepts NULL. */
void text_decoder_free(struct text_decoder *decoder);

/* Consumes and decodes those next lines that need no parsing, if any. */
int text_decode_familiar(struct text_decoder *decoder);
/*
 * Adds the events of the line just consumed, which was read as @raw, to a batch that is not full.
 * The line's text must last as long as the batch. Reports its errors.
 */
int text_decode(struct text_decoder *decoder, struct slice raw, const struct text_line *line);

#endif
