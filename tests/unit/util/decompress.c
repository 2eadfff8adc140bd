// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/decompress.h"

#include <string.h>

#include "support/memory_file.h"
#include "support/tap.h"
#include "util/io/stream.h"
#include "util/log.h"

/* What each program makes of "hello\n". */
static const struct {
	enum compression kind;
	const char *library;
	const char *data;
	size_t len;
} samples[] = {
	{ COMPRESSION_GZIP, "zlib",
	  "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\xcb\x48\xcd\xc9\xc9\xe7\x02\x00\x20\x30"
	  "\x3a\x36\x06\x00\x00\x00",
	  26 },
	{ COMPRESSION_XZ, "liblzma",
	  "\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46\x02\x00\x21\x01\x16\x00\x00\x00"
	  "\x74\x2f\xe5\xa3\x01\x00\x05\x68\x65\x6c\x6c\x6f\x0a\x00\x00\x00\xa5\x60\x97\xf1"
	  "\x94\xf6\xfd\xe0\x00\x01\x1e\x06\xc1\x2f\xa4\x1d\x1f\xb6\xf3\x7d\x01\x00\x00\x00"
	  "\x00\x04\x59\x5a",
	  64 },
	{ COMPRESSION_ZSTD, "libzstd",
	  "\x28\xb5\x2f\xfd\x04\x58\x31\x00\x00\x68\x65\x6c\x6c\x6f\x0a\x53\x88\xbd\x91", 19 },
};

static void test_buffer(enum compression kind, const char *library, const char *data, size_t len)
{
	const char *name = compression_name(kind);
	bool cuts_fail = true;
	char out[8] = "";
	int err = decompress_buffer(kind, data, len, out, 6);

	ok(compression_detect(data, len) == kind, "%s is told by its magic", name);
	if (!strstr(INLAY_FEATURES, library)) {
		ok(err == -EOPNOTSUPP, "%s is refused by a build without %s", name, library);
		return;
	}
	ok(!err && !strcmp(out, "hello\n"), "%s unpacks", name);
	ok(decompress_buffer(kind, data, len, out, 5) == -EBADMSG &&
		   decompress_buffer(kind, data, len, out, 7) == -EBADMSG,
	   "%s of another size than promised is corrupt", name);
	for (size_t cut = 0; cut < len; cut++)
		cuts_fail &= decompress_buffer(kind, data, cut, out, 6) == -EBADMSG;
	ok(cuts_fail, "%s cut at any byte is corrupt", name);
}

static void test_utf16(void)
{
	/* A mark, "a", U+00E9, a surrogate pair, and half of one. */
	static const char text[] = "\xff\xfe"
				   "a\0\xe9\0\x3d\xd8\x00\xde\x00\xde\n";
	static const char want[] = "\ufeffa\u00e9\U0001f600\ufffd\n";
	struct stream *stream __cleanup(stream_release) = NULL;

	stream_open(memory_file(text, sizeof(text)), &stream);
	must(stream);
	ok(!stream_peek(stream, SIZE_MAX) && stream->len == strlen(want) &&
		   !memcmp(stream->data, want, stream->len),
	   "a stream turns UTF-16 into UTF-8");
	is_str(stream->encoding, "UTF-16", "... and names the encoding");
}

int main(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(samples); i++)
		test_buffer(samples[i].kind, samples[i].library, samples[i].data, samples[i].len);
	test_utf16();
	return done_testing();
}
