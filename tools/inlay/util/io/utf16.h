/* SPDX-License-Identifier: GPL-2.0-only */
/* UTF-16 to UTF-8. Not iconv(), which in a static build lacks the module for it. */
#ifndef INLAY_UTIL_IO_UTF16_H
#define INLAY_UTIL_IO_UTF16_H

#include "util/io/converter.h"

enum utf16_order {
	UTF16_NONE,
	UTF16_LITTLE,
	UTF16_BIG,
};

#define UTF16_DETECT_SIZE 6

/* By a byte-order mark, or by ASCII characters with a zero byte each. */
enum utf16_order utf16_detect(const void *data, size_t len);
/* Half a surrogate pair becomes U+FFFD. Returns 0 or -ENOMEM. */
int utf16_converter_new(enum utf16_order order, struct converter **ret);

#endif
