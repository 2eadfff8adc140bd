/* SPDX-License-Identifier: GPL-2.0-only */
/* The flat profile, as a table and as JSON. Errors stick in the writer. */
#ifndef INLAY_OUTPUT_PROFILE_FLAT_H
#define INLAY_OUTPUT_PROFILE_FLAT_H

#include "analysis/profile/flat.h"
#include "output/provenance.h"
#include "util/io/writer.h"

void flat_write_table(struct writer *out, const struct flat_profile *profile);
void flat_write_json(struct writer *out, const struct flat_profile *profile,
		     const struct provenance *run);

#endif
