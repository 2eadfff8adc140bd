/* SPDX-License-Identifier: GPL-2.0-only */
/* How the outputs of "inlay diff" spell figures and findings. */
#ifndef INLAY_OUTPUT_DIFF_WORDS_H
#define INLAY_OUTPUT_DIFF_WORDS_H

#include "analysis/diff/result.h"
#include "util/text/units.h"

/* By enum change, enum outcome and enum diff_verdict. */
extern const char *const change_names[], *const outcome_names[], *const verdict_names[];

struct quantity format_amount(enum metric_unit unit, double value);
/* With its sign. */
struct quantity format_delta(enum metric_unit unit, double delta);
/* @part as a share of @estimate's base; NAN if that is not above zero. */
double percent_of_base(const struct estimate *estimate, double part);
/* The same with its sign; as an amount if there is no share. */
struct quantity format_share(enum metric_unit unit, const struct estimate *estimate, double part);
/* The margin as such a share, without a sign. */
struct quantity format_noise(enum metric_unit unit, const struct estimate *estimate);

/* "regression: traced time +26.1%, from 728 us to 918 us", interned; NULL if out of memory. */
const char *format_headline(const struct result *result);
/* The verdict, "skipped", or NULL if there is none. */
const char *result_word(const struct result *result);
/* What the samples showed: "drift", "change", "both" or "neither". */
const char *drift_finding(const struct result *result);

#endif
