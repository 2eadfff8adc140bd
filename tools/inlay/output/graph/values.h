/* SPDX-License-Identifier: GPL-2.0-only */
/* Registers, printed as the C types that they hold. */
#ifndef INLAY_OUTPUT_GRAPH_VALUES_H
#define INLAY_OUTPUT_GRAPH_VALUES_H

#include "symbols/symbols.h"
#include "util/io/writer.h"

/* Not for VALUE_VOID. */
void value_print_result(struct writer *out, struct value_type type, uint64_t value);
/* "name=value, ...". @signature may be NULL, and the registers are then numbered. */
void value_print_arguments(struct writer *out, const struct signature *signature,
			   const uint64_t *registers, unsigned int nr_registers);

#endif
