/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a .part stream that holds samples and no trace. Errors are reported here. */
#ifndef INLAY_CAPTURE_RECORDER_SAMPLE_SPOOL_H
#define INLAY_CAPTURE_RECORDER_SAMPLE_SPOOL_H

#include "capture/config.h"
#include "capture/recorder/spool.h"
#include "format/samples/samples.h"

/* Set the spool's fd and name, and zero the rest. */
struct sample_spool {
	struct spool spool;
	struct sample_encoder encoder;
	size_t nr_modules; /* of the info, those that are written */
};

/* @sampling stands until sample_spool_finish(), so that a run that is killed can be read. */
int sample_spool_start(struct sample_spool *out, const struct trace_info *info,
		       const struct sampling *sampling, uint64_t max_size);
/* A visit() for the sampler, with the sample_spool as @context. */
int sample_spool_add(const struct sample *sample, void *context);
/* Writes the samples that are held back. */
int sample_spool_flush(struct sample_spool *out);
int sample_spool_finish(struct sample_spool *out, const struct trace_info *info,
			const struct sampling *sampling, const struct capture_config *config,
			const struct capture_result *result);
void sample_spool_clear(struct sample_spool *out);

#endif
