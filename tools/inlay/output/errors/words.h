/* SPDX-License-Identifier: GPL-2.0-only */
/* The phrases that text and JSON share. They are not escaped. */
#ifndef INLAY_OUTPUT_ERRORS_WORDS_H
#define INLAY_OUTPUT_ERRORS_WORDS_H

#include "analysis/errors/explanation.h"
#include "util/io/writer.h"

/* "EINVAL", "-600" for an errno without a name, and "NULL" for 0. */
void say_error(struct writer *out, int error);
/* Nothing if the result is not known. */
void say_result(struct writer *out, const struct tested_call *tested);
/* Why the true line may be missing. Nothing if it cannot be. */
void say_doubt(struct writer *out, const struct explanation *explanation);

#endif
