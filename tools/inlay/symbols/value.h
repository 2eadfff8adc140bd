/* SPDX-License-Identifier: GPL-2.0-only */
/* What a register means, as a value of a C type. */
#ifndef INLAY_SYMBOLS_VALUE_H
#define INLAY_SYMBOLS_VALUE_H

#include "symbols/symbols.h"

uint64_t value_unsigned(struct value_type type, uint64_t value);
int64_t value_signed(struct value_type type, uint64_t value);
/*
 * The errno that a return value of @type stands for, or 0. Without a type, any register that looks
 * like one counts, as in the kernel's own text.
 */
int value_errno(struct value_type type, uint64_t value);

#endif
