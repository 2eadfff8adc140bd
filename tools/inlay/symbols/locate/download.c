// SPDX-License-Identifier: GPL-2.0-only
/* Loads libdebuginfod when it is first needed, and asks it for a file. */
#include "symbols/locate/download.h"

#include "util/containers/intern.h"
#include "util/log.h"

#ifdef HAVE_DEBUGINFOD

#include <dlfcn.h>
#include <elfutils/debuginfod.h>

#include "util/signals.h"
#include "util/text/units.h"

#define LIBRARY "libdebuginfod.so.1"

struct debuginfod_library {
	__typeof__(debuginfod_begin) *begin;
	__typeof__(debuginfod_end) *end;
	__typeof__(debuginfod_set_progressfn) *set_progressfn;
	__typeof__(debuginfod_find_debuginfo) *find;
};

/* It stays loaded: curl and the TLS libraries do not unload cleanly. */
static bool load_library(struct debuginfod_library *library, enum download kind)
{
	void *handle = dlopen(LIBRARY, RTLD_NOW);

	if (!handle)
		return false;
	library->begin = dlsym(handle, "debuginfod_begin");
	library->end = dlsym(handle, "debuginfod_end");
	library->set_progressfn = dlsym(handle, "debuginfod_set_progressfn");
	library->find = dlsym(handle, kind == DOWNLOAD_CODE ? "debuginfod_find_executable" :
							      "debuginfod_find_debuginfo");
	return library->begin && library->end && library->set_progressfn && library->find;
}

/* A result other than 0 stops the download. */
static int show_progress(debuginfod_client *client, long done, long total)
{
	if (total > 0)
		log_progress("downloading: %s of %s", format_size(done).text,
			     format_size(total).text);
	else
		log_progress("downloading: %s", format_size(max(done, 0L)).text);
	return signals_caught();
}

/* Returns NULL and a path that the caller frees, or why there is none. */
static const char *fetch(enum download kind, const char *build_id, const char *what, char **path)
{
	const char *servers = getenv("DEBUGINFOD_URLS");
	struct debuginfod_library library;
	debuginfod_client *client;
	int fd;

	if (!servers || !*servers)
		return "DEBUGINFOD_URLS names no server";
	client = load_library(&library, kind) ? library.begin() : NULL;
	if (!client)
		return "install " LIBRARY;
	log_note("asking debuginfod for %s (build ID %s)", what, build_id);
	library.set_progressfn(client, show_progress);
	/* A length of 0 stands for a string of hex digits. */
	fd = library.find(client, (const unsigned char *)build_id, 0, path);
	log_progress_end();
	library.end(client);
	if (fd < 0)
		return fd == -ENOENT ? "no server has it" : strerror(-fd);
	close(fd);
	return NULL;
}

#else

static const char *fetch(enum download kind, const char *build_id, const char *what, char **path)
{
	return "this inlay was built without libdebuginfod";
}

#endif

const char *download_file(enum download kind, const char *build_id, const char *what)
{
	char *path __cleanup(memory_release) = NULL;
	const char *cause = fetch(kind, build_id, what, &path);

	if (cause)
		log_warning("cannot download the %s of %s: %s",
			    kind == DOWNLOAD_CODE ? "code" : "debug info", what, cause);
	return cause ? NULL : intern(path);
}
