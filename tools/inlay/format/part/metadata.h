/* SPDX-License-Identifier: GPL-2.0-only */
/* The chunks that describe a recording, whether they come from a .part or from a trace.dat. */
#ifndef INLAY_FORMAT_PART_METADATA_H
#define INLAY_FORMAT_PART_METADATA_H

#include "format/recording.h"

/* Checks the version in the PART_SIGNATURE_SIZE bytes at @signature. Reports its errors. */
int part_check_version(const struct recording *recording, const char *signature);

/* Applies a chunk other than pages, which lies at @offset in the file. Reports its errors. */
int part_apply_chunk(struct recording *recording, const struct chunk_header *header,
		     const char *body, uint64_t offset);
/* The same for a CHUNK_SYMBOLS, whose @body it takes and frees, as it may be large. */
int part_apply_symbols(struct recording *recording, char *body, size_t size, uint64_t offset);

/* The stream has no CHUNK_END: any CPU may lack the records after the last watermark. */
int part_mark_cut(struct recording *recording);

#endif
