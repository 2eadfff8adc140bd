/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay's own option in a trace.dat: the chunks of a .part that trace-cmd has no place for. */
#ifndef INLAY_FORMAT_DAT_INLAY_OPTION_H
#define INLAY_FORMAT_DAT_INLAY_OPTION_H

#include "format/dat/file.h"

void inlay_option_begin(struct writer *option);
void inlay_option_add(struct writer *option, struct chunk_header header, const void *body);
/* The same for a CHUNK_SYMBOLS, whose names also go to @kallsyms. May change @body. */
void inlay_option_add_symbols(struct writer *option, struct writer *kallsyms,
			      const struct chunk_header *header, char *body);

/* Applies the option that @file has read to its recording. Reports its errors. */
int inlay_option_apply(struct dat_file *file);

#endif
