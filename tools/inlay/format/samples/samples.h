/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Samples as a recording stores them, which Documentation/formats.rst describes. They are a row of
 * blocks, and each block may refer to the sites and tasks that earlier ones have defined.
 */
#ifndef INLAY_FORMAT_SAMPLES_SAMPLES_H
#define INLAY_FORMAT_SAMPLES_SAMPLES_H

#include "format/bytes.h"
#include "trace/limits.h"
#include "trace/sample.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* The first number of each record. These are stored: never change one. */
enum sample_tag {
	SAMPLE_TAG_SITE,
	SAMPLE_TAG_TASK,
	SAMPLE_TAG_FORK,
	SAMPLE_TAG_SAMPLE,
};

/* A sample's flags, above its enum sample_type. */
#define SAMPLE_TYPE_MASK 3
#define SAMPLE_INTERRUPTED 4
#define SAMPLE_TRUNCATED 8

/* What a sample is written as the difference from: the one before it. */
struct sample_base {
	uint64_t time_ns;
	int32_t pid, tgid;
	const char *comm;
	/* The stack lies at the end, so that the outer part that two stacks share stays in place. */
	const struct site_ref *sites[MAX_STACK_DEPTH];
	unsigned int nr_sites;
};

/* A zeroed encoder is at the start. */
struct sample_encoder {
	struct writer block; /* the caller stores it from time to time, and sets its len to 0 */
	struct sample_base base;
	struct map numbers; /* by site */
	struct arena arena;
};

/* The stack must be no deeper than MAX_STACK_DEPTH. Returns 0 or -ENOMEM. */
int sample_encode(struct sample_encoder *encoder, const struct sample *sample);
/* Leaves the encoder at the start. */
void sample_encoder_clear(struct sample_encoder *encoder);

/* A zeroed decoder is at the start. */
struct sample_decoder {
	struct scanner block; /* the caller points it at each block in turn */
	struct sample_base base;
	const struct site_ref **sites; /* by number */
	size_t nr_sites, capacity;
};

/*
 * Returns 1, 0 at the end of the block, -ENOMEM, or -EBADMSG if the block is damaged. The stack of
 * *@ret is valid until the next call.
 */
int sample_decode(struct sample_decoder *decoder, const struct sampling *sampling,
		  struct sample *ret);
/* Leaves the decoder at the start. */
void sample_decoder_clear(struct sample_decoder *decoder);

void site_encode(struct writer *out, const struct site_ref *site);
/* NULL if out of memory. */
const struct site_ref *site_decode(struct scanner *in);

void sampling_encode(struct writer *out, const struct sampling *sampling);
/* Returns 0, -ENOMEM or -EBADMSG. */
int sampling_decode(struct scanner *in, struct sampling *ret);

#endif
