/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples by source line: as a ranking, and as the source of functions. Errors stick in the writer. */
#ifndef INLAY_OUTPUT_PROFILE_LINES_H
#define INLAY_OUTPUT_PROFILE_LINES_H

#include "analysis/profile/listing.h"
#include "output/provenance.h"
#include "util/io/writer.h"

/* In both, @texts has the source of each row, or NULL. */
void lines_write_table(struct writer *out, const struct line_profile *profile,
		       const char *const *texts);
void lines_write_json(struct writer *out, const struct line_profile *profile,
		      const char *const *texts, const struct provenance *run);

void listings_write_table(struct writer *out, const struct line_profile *profile,
			  const struct listing *listings, size_t count);
void listings_write_json(struct writer *out, const struct line_profile *profile,
			 const struct listing *listings, size_t count,
			 const struct provenance *run);

#endif
