// SPDX-License-Identifier: GPL-2.0-only
#include "util/text/errnames.h"

#include <errno.h>
#include <string.h>

#include "util/compiler.h"

/* From here on the numbers are the kernel's own, which user space is not meant to see. */
#define FIRST_INTERNAL 512

static const char *const internal_names[] = {
	"ERESTARTSYS",
	"ERESTARTNOINTR",
	"ERESTARTNOHAND",
	"ENOIOCTLCMD",
	"ERESTART_RESTARTBLOCK",
	"EPROBE_DEFER",
	"EOPENSTALE",
	"ENOPARAM",
	NULL,
	"EBADHANDLE",
	"ENOTSYNC",
	"EBADCOOKIE",
	"ENOTSUPP",
	"ETOOSMALL",
	"ESERVERFAULT",
	"EBADTYPE",
	"EJUKEBOX",
	"EIOCBQUEUED",
	"ERECALLCONFLICT",
	"ENOGRACE",
};

const char *errno_name(int number)
{
	size_t internal = (size_t)number - FIRST_INTERNAL;

	if (number <= 0)
		return NULL;
	return internal < ARRAY_SIZE(internal_names) ? internal_names[internal] :
						       strerrorname_np(number);
}

int errno_by_name(const char *name, size_t len)
{
	for (int number = 1; number < FIRST_INTERNAL + (int)ARRAY_SIZE(internal_names); number++) {
		const char *known = errno_name(number);

		if (known && strlen(known) == len && memcmp(known, name, len) == 0)
			return number;
	}
	return 0;
}
