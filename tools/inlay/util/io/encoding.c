// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "util/log.h"

#define REPLACEMENT "\ufffd"

struct utf16_converter {
	struct converter converter;
	iconv_t state;
};

/* @low is the place of the low byte in each pair. */
static bool starts_as_utf16(const char *data, size_t len, size_t low)
{
	if (len >= 2 && data[low] == '\xff' && data[!low] == '\xfe')
		return true;
	if (len < UTF16_DETECT_SIZE)
		return false;
	for (size_t i = 0; i < UTF16_DETECT_SIZE; i += 2)
		if (data[i + !low] || data[i + low] < '\t' || data[i + low] > '~')
			return false;
	return true;
}

const char *utf16_detect(const char *data, size_t len)
{
	if (starts_as_utf16(data, len, 0))
		return "UTF-16LE";
	return starts_as_utf16(data, len, 1) ? "UTF-16BE" : NULL;
}

static int utf16_run(struct converter *converter, struct converter_io *io)
{
	iconv_t state = container_of(converter, struct utf16_converter, converter)->state;

	while (iconv(state, (char **)&io->in, &io->in_len, &io->out, &io->out_len) == (size_t)-1 &&
	       errno == EILSEQ && io->out_len >= strlen(REPLACEMENT)) {
		memcpy(io->out, REPLACEMENT, strlen(REPLACEMENT));
		converter_advance(io, 2, strlen(REPLACEMENT));
	}
	return 0;
}

static void utf16_clear(struct converter *converter)
{
	iconv_close(container_of(converter, struct utf16_converter, converter)->state);
}

int utf16_converter_new(const char *encoding, struct converter **ret)
{
	struct utf16_converter *utf16 __cleanup(memory_release) = malloc(sizeof(*utf16));

	if (!utf16)
		return -ENOMEM;
	utf16->converter =
		(struct converter){ .name = "UTF-16", .run = utf16_run, .clear = utf16_clear };
	utf16->state = iconv_open("UTF-8", encoding);
	if ((intptr_t)utf16->state == -1)
		return log_fail(
			-errno,
			"cannot read %s text: the C library's gconv modules are missing\nsave the file as UTF-8",
			encoding);
	*ret = &take(utf16)->converter;
	return 0;
}

bool line_ends_are_returns(const char *data, size_t len)
{
	len = min(len, (size_t)LINE_ENDS_DETECT_SIZE);
	return len && !memchr(data, '\n', len) && !memchr(data, '\0', len) &&
	       memchr(data, '\r', len - 1);
}

static int line_ends_run(struct converter *converter, struct converter_io *io)
{
	size_t len = min(io->in_len, io->out_len);

	for (size_t i = 0; i < len; i++)
		io->out[i] = io->in[i] == '\r' ? '\n' : io->in[i];
	converter_advance(io, len, len);
	return 0;
}

int line_ends_converter_new(struct converter **ret)
{
	struct converter *converter = malloc(sizeof(*converter));

	if (!converter)
		return -ENOMEM;
	*converter = (struct converter){ .name = "CR line ends", .run = line_ends_run };
	*ret = converter;
	return 0;
}
