// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/decompress.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

#ifdef HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>

/* The largest window, and either kind of header. */
#define ZLIB_ANY_FORMAT (MAX_WBITS + 32)

struct gzip_converter {
	struct converter converter;
	z_stream state;
};

static int gzip_run(struct converter *converter, struct converter_io *io)
{
	z_stream *state = &container_of(converter, struct gzip_converter, converter)->state;
	int result;

	state->next_in = (const Bytef *)io->in;
	state->avail_in = min(io->in_len, (size_t)UINT_MAX);
	state->next_out = (Bytef *)io->out;
	state->avail_out = min(io->out_len, (size_t)UINT_MAX);
	result = inflate(state, Z_NO_FLUSH);
	converter_advance(io, (const char *)state->next_in - io->in,
			  (char *)state->next_out - io->out);
	if (result == Z_BUF_ERROR)
		return 0;
	if (result != Z_OK && result != Z_STREAM_END)
		return result == Z_MEM_ERROR ? -ENOMEM : -EBADMSG;
	converter->unfinished = result == Z_OK;
	if (result == Z_STREAM_END)
		inflateReset(state);
	return 0;
}

static void gzip_clear(struct converter *converter)
{
	inflateEnd(&container_of(converter, struct gzip_converter, converter)->state);
}

static struct converter *gzip_new(void)
{
	struct gzip_converter *gzip __cleanup(memory_release) = calloc(1, sizeof(*gzip));

	if (!gzip || inflateInit2(&gzip->state, ZLIB_ANY_FORMAT) != Z_OK)
		return NULL;
	gzip->converter = (struct converter){ .run = gzip_run, .clear = gzip_clear };
	return &take(gzip)->converter;
}
#else
#define gzip_new NULL
#endif

#ifdef HAVE_LZMA
#include <lzma.h>

struct xz_converter {
	struct converter converter;
	lzma_stream state;
};

static int xz_run(struct converter *converter, struct converter_io *io)
{
	lzma_stream *state = &container_of(converter, struct xz_converter, converter)->state;
	lzma_ret result;

	if (!converter->unfinished) {
		/* Zeros may pad a member. */
		while (io->in_len && !*io->in)
			converter_advance(io, 1, 0);
		if (!io->in_len)
			return 0;
		if (lzma_stream_decoder(state, UINT64_MAX, 0) != LZMA_OK)
			return -ENOMEM;
	}
	state->next_in = (const uint8_t *)io->in;
	state->avail_in = io->in_len;
	state->next_out = (uint8_t *)io->out;
	state->avail_out = io->out_len;
	result = lzma_code(state, LZMA_RUN);
	converter_advance(io, io->in_len - state->avail_in, io->out_len - state->avail_out);
	converter->unfinished = result != LZMA_STREAM_END;
	if (result == LZMA_OK || result == LZMA_STREAM_END || result == LZMA_BUF_ERROR)
		return 0;
	return result == LZMA_MEM_ERROR ? -ENOMEM : -EBADMSG;
}

static void xz_clear(struct converter *converter)
{
	lzma_end(&container_of(converter, struct xz_converter, converter)->state);
}

static struct converter *xz_new(void)
{
	struct xz_converter *xz = calloc(1, sizeof(*xz));

	if (!xz)
		return NULL;
	xz->converter = (struct converter){ .run = xz_run, .clear = xz_clear };
	return &xz->converter;
}
#else
#define xz_new NULL
#endif

#ifdef HAVE_ZSTD
#include <zstd.h>

struct zstd_converter {
	struct converter converter;
	ZSTD_DCtx *state;
};

static int zstd_run(struct converter *converter, struct converter_io *io)
{
	ZSTD_DCtx *state = container_of(converter, struct zstd_converter, converter)->state;
	ZSTD_outBuffer out = { .dst = io->out, .size = io->out_len };
	ZSTD_inBuffer in = { .src = io->in, .size = io->in_len };
	size_t result = ZSTD_decompressStream(state, &out, &in);

	if (ZSTD_isError(result))
		return -EBADMSG;
	converter_advance(io, in.pos, out.pos);
	if (in.pos || out.pos)
		converter->unfinished = result != 0;
	return 0;
}

static void zstd_clear(struct converter *converter)
{
	ZSTD_freeDCtx(container_of(converter, struct zstd_converter, converter)->state);
}

static struct converter *zstd_new(void)
{
	struct zstd_converter *zstd __cleanup(memory_release) = calloc(1, sizeof(*zstd));

	if (!zstd)
		return NULL;
	zstd->converter = (struct converter){ .run = zstd_run, .clear = zstd_clear };
	zstd->state = ZSTD_createDCtx();
	return zstd->state ? &take(zstd)->converter : NULL;
}
#else
#define zstd_new NULL
#endif

static const struct {
	const char *name, *magic;
	size_t magic_size;
	struct converter *(*create)(void);
} kinds[] = {
	[COMPRESSION_GZIP] = { "gzip", "\x1f\x8b", 2, gzip_new },
	[COMPRESSION_XZ] = { "xz", "\3757zXZ", 6, xz_new },
	[COMPRESSION_ZSTD] = { "zstd", "\x28\xb5\x2f\xfd", 4, zstd_new },
};

enum compression compression_detect(const void *data, size_t len)
{
	for (size_t i = COMPRESSION_GZIP; i < ARRAY_SIZE(kinds); i++)
		if (len >= kinds[i].magic_size &&
		    !memcmp(data, kinds[i].magic, kinds[i].magic_size))
			return i;
	/* pzstd starts with a skippable frame. */
	if (len >= 4 && !memcmp(data, "\x50\x2a\x4d\x18", 4))
		return COMPRESSION_ZSTD;
	return COMPRESSION_NONE;
}

const char *compression_name(enum compression kind)
{
	return kinds[kind].name;
}

int decompress_converter_new(enum compression kind, struct converter **ret)
{
	struct converter *converter;

	if (!kinds[kind].create)
		return -EOPNOTSUPP;
	converter = kinds[kind].create();
	if (!converter)
		return -ENOMEM;
	converter->name = kinds[kind].name;
	*ret = converter;
	return 0;
}

int decompress_buffer(enum compression kind, const void *in, size_t in_len, void *out,
		      size_t out_len)
{
	struct converter_io io = { .in = in, .in_len = in_len, .out = out, .out_len = out_len };
	struct converter *converter __cleanup(converter_release) = NULL;
	int err = decompress_converter_new(kind, &converter);

	while (!err && (io.in_len || converter->unfinished)) {
		size_t left = io.in_len + io.out_len;

		err = converter->run(converter, &io);
		if (!err && io.in_len + io.out_len == left)
			return -EBADMSG;
	}
	return !err && io.out_len ? -EBADMSG : err;
}
