/* SPDX-License-Identifier: GPL-2.0-only */
/* The sources that read lines. source_open() chooses one, and names and describes it. */
#ifndef INLAY_INPUT_TEXT_FORMATS_H
#define INLAY_INPUT_TEXT_FORMATS_H

#include "input/source.h"
#include "input/text/survey.h"

/* On success the source owns @stream. They return NULL if out of memory. */
struct source *text_source_new(struct stream *stream, const struct text_survey *survey,
			       const struct source_config *config);
struct source *folded_source_new(struct stream *stream, const struct text_survey *survey,
				 const struct source_config *config);
/* The same, but it reports text without a sample. */
int stack_text_open(struct stream *stream, const struct text_survey *survey,
		    const struct source_config *config, struct source **ret);

#endif
