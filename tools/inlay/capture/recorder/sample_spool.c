// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/sample_spool.h"

#include "capture/recorder/metadata.h"

#define BLOCK_SIZE (16 << 10)

/* trace-cmd opens no file without these two, and tracefs may be out of reach. No page uses them. */
static const char header_page[] = "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
				  "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
				  "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
				  "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n";
static const struct part_layout no_pages = { HOST_BIG_ENDIAN, 4096, "mono", header_page, "\n" };

int sample_spool_start(struct sample_spool *out, const struct trace_info *info,
		       const struct sampling *sampling, uint64_t max_size)
{
	struct spool *spool = &out->spool;
	int err = part_writer_new(spool->fd, &spool->part);

	if (!err)
		err = part_write_layout(spool->part, &no_pages);
	if (!err)
		err = part_write_info(spool->part, info);
	if (!err)
		err = part_write_sampling(spool->part, sampling);
	if (!err)
		err = part_write_start(spool->part);
	if (err)
		return spool_report(spool, err);
	out->nr_modules = info->nr_modules;
	spool_set_limit(spool, max_size);
	return 0;
}

int sample_spool_flush(struct sample_spool *out)
{
	struct writer *block = &out->encoder.block;
	int err = spool_side_chunk(&out->spool, CHUNK_SAMPLES, block->data, block->len);

	block->len = 0;
	return err;
}

int sample_spool_add(const struct sample *sample, void *context)
{
	struct sample_spool *out = context;
	int err = sample_encode(&out->encoder, sample);

	if (err || out->encoder.block.len < BLOCK_SIZE)
		return err;
	return sample_spool_flush(out);
}

int sample_spool_finish(struct sample_spool *out, const struct trace_info *info,
			const struct sampling *sampling, const struct capture_config *config,
			const struct capture_result *result)
{
	struct spool *spool = &out->spool;
	int err = part_write_sampling(spool->part, sampling);

	while (!err && out->nr_modules < info->nr_modules)
		err = part_write_module(spool->part, &info->modules[out->nr_modules++]);
	if (err)
		return spool_report(spool, err);
	return metadata_write_ending(spool, config, result);
}

void sample_spool_clear(struct sample_spool *out)
{
	part_writer_free(out->spool.part);
	sample_encoder_clear(&out->encoder);
}
