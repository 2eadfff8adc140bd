// SPDX-License-Identifier: GPL-2.0-only
/* The places where debug info and code may lie, in the order they are tried. */
#include "symbols/locate/search.h"

#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

#include "symbols/elf/build_id.h"
#include "symbols/locate/download.h"
#include "util/containers/intern.h"
#include "util/io/file.h"

#define DEBUG_ROOT "/usr/lib/debug"

/* Each takes the release. */
static const char *const vmlinux_places[] = {
	DEBUG_ROOT "/boot/vmlinux-%s",
	DEBUG_ROOT "/boot/vmlinux-%s.debug",
	DEBUG_ROOT "/lib/modules/%s/vmlinux",
	DEBUG_ROOT "/lib/modules/%s/vmlinux.debug",
	DEBUG_ROOT "/usr/lib/modules/%s/vmlinux",
	DEBUG_ROOT "/usr/lib/modules/%s/vmlinux.debug",
	"/boot/vmlinux-%s",
	"/lib/modules/%s/build/vmlinux",
	"/lib/modules/%s/vmlinux",
};

static const char *const code_places[] = {
	"/boot/vmlinux-%s", "/lib/modules/%s/vmlinux", "/lib/modules/%s/build/vmlinux",
	"/boot/vmlinuz-%s", "/lib/modules/%s/vmlinuz",
};

static const char *const module_places[] = {
	DEBUG_ROOT "/lib/modules/%s",
	DEBUG_ROOT "/usr/lib/modules/%s",
	"/lib/modules/%s",
};

struct system_path {
	char text[PATH_MAX];
};

/* One search for one file. */
struct file_lookup {
	struct file_search *search;
	const char *module, *build_id;
	/* Like every try_*(), returns 1 if it found the file, else 0 or a negative errno. */
	int (*try_file)(struct file_lookup *lookup, const char *path, enum log_level level);
	union {
		struct search_result *found;
		struct image **peeked;
		struct object *codeless;
	};
};

/* A path of the system, which INLAY_SYSROOT moves elsewhere. Empty if it is too long. */
__printf(1, 2) static struct system_path system_path(const char *format, ...)
{
	struct system_path path;
	size_t len = snprintf(path.text, sizeof(path.text), "%s", getenv("INLAY_SYSROOT") ?: "");
	va_list args;

	va_start(args, format);
	if (len < sizeof(path.text))
		len += vsnprintf(path.text + len, sizeof(path.text) - len, format, args);
	va_end(args);
	if (len >= sizeof(path.text))
		path.text[0] = '\0';
	return path;
}

/* Names come from the trace, and must not lead out of the usual places. */
static bool is_file_name(const char *name)
{
	return name && name[0] && name[0] != '.' && !strchr(name, '/');
}

static bool is_build_id(const char *id)
{
	return id && strlen(id) > 2 && !id[strspn(id, "0123456789abcdef")];
}

const char *running_build_id(const char *module)
{
	if (!module)
		return build_id_from_notes(system_path("/sys/kernel/notes").text);
	if (!is_file_name(module))
		return NULL;
	return build_id_from_notes(
		system_path("/sys/module/%s/notes/.note.gnu.build-id", module).text);
}

const char *running_release(void)
{
	char *text __cleanup(memory_release) = NULL;

	if (file_read_all(system_path("/proc/sys/kernel/osrelease").text, &text) < 0)
		return NULL;
	return intern_bytes(text, strcspn(text, "\n"));
}

void search_clear(struct file_search *search)
{
	module_index_clear(&search->modules);
}

static int try_object(struct file_lookup *lookup, const char *path, enum log_level level)
{
	struct object *object;
	int err = debuginfo_open(lookup->search->debuginfo, path, lookup->module, level, &object);

	if (err)
		return err == -ENOMEM ? err : 0;
	if (lookup->build_id && object->image->build_id != lookup->build_id) {
		log_debug("%s: of another build", path);
		if (!lookup->found->other_build)
			lookup->found->other_build = object;
		return 0;
	}
	log_debug("%s: using it for %s", path, lookup->module ?: "the kernel");
	lookup->found->object = object;
	return 1;
}

static int try_headers(struct file_lookup *lookup, const char *path, enum log_level level)
{
	struct image *image __cleanup(image_release) = NULL;
	int err = image_open(path, LOG_DEBUG, &image);

	if (err)
		return err == -ENOMEM ? err : 0;
	if (lookup->build_id && image->build_id != lookup->build_id)
		return 0;
	*lookup->peeked = take(image);
	return 1;
}

static int try_code(struct file_lookup *lookup, const char *path, enum log_level level)
{
	return object_borrow_code(lookup->codeless, path);
}

static int try_index(struct file_lookup *lookup, const struct module_index *index,
		     enum log_level level)
{
	int done = 0;

	for (size_t i = 0; !done && i < index->count; i++) {
		if (index->files[i].name == lookup->module)
			done = lookup->try_file(lookup, index->files[i].path, level);
	}
	return done;
}

static int try_build_id_link(struct file_lookup *lookup)
{
	const char *id = lookup->build_id;

	if (!is_build_id(id))
		return 0;
	return lookup->try_file(lookup,
				system_path(DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2).text,
				LOG_DEBUG);
}

static int try_download(struct file_lookup *lookup, enum download kind)
{
	const char *path;

	if (!lookup->search->debuginfo->config->debuginfod || !is_build_id(lookup->build_id))
		return 0;
	path = download_file(kind, lookup->build_id, lookup->module ?: "vmlinux");
	return path ? lookup->try_file(lookup, path, LOG_WARNING) : 0;
}

static int try_vmlinux_places(struct file_lookup *lookup)
{
	const char *release = lookup->search->release;
	int done = 0;

	for (size_t i = 0; is_file_name(release) && !done && i < ARRAY_SIZE(vmlinux_places); i++)
		done = lookup->try_file(lookup, system_path(vmlinux_places[i], release).text,
					LOG_DEBUG);
	return done;
}

/* vmlinux may lie in a build tree, among copied modules, or in an unpacked debug package. */
static int index_beside_vmlinux(struct file_search *search)
{
	char *real __cleanup(memory_release) = realpath(search->vmlinux->image->path, NULL);
	const char *directory = real ? dirname(real) : NULL;
	char path[PATH_MAX];
	int err;

	if (!directory)
		return 0;
	err = module_index_add_tree(&search->modules, directory, false);
	if (!err)
		err = module_index_add_build(&search->modules, directory);
	if (err || !is_file_name(search->release))
		return err;
	if (strcmp(strrchr(directory, '/') ?: "", "/boot") == 0)
		snprintf(path, sizeof(path), "%s/../lib/modules/%s", directory, search->release);
	else
		snprintf(path, sizeof(path), "%s/../../modules/%s", directory, search->release);
	return module_index_add_tree(&search->modules, path, true);
}

static int index_modules(struct file_search *search)
{
	int err = search->vmlinux ? index_beside_vmlinux(search) : 0;

	search->is_indexed = true;
	if (!is_file_name(search->release))
		return err;
	for (size_t i = 0; !err && i < ARRAY_SIZE(module_places); i++)
		err = module_index_add_tree(&search->modules,
					    system_path(module_places[i], search->release).text,
					    true);
	if (err)
		return err;
	return module_index_add_build(&search->modules,
				      system_path("/lib/modules/%s/build", search->release).text);
}

static int try_module_places(struct file_lookup *lookup)
{
	int err = lookup->search->is_indexed ? 0 : index_modules(lookup->search);

	return err ? err : try_index(lookup, &lookup->search->modules, LOG_DEBUG);
}

/* A directory may hold a stripped module beside its debug file, which is no cause for a warning. */
static int try_named_modules(struct file_lookup *lookup)
{
	const struct module_index *named = &lookup->search->debuginfo->named_modules;
	int done = try_index(lookup, named, LOG_DEBUG);

	return done ? done : try_index(lookup, named, LOG_WARNING);
}

static int try_local_files(struct file_lookup *lookup)
{
	int done = lookup->module ? try_named_modules(lookup) : 0;

	if (!done)
		done = try_build_id_link(lookup);
	if (!done)
		done = lookup->module ? try_module_places(lookup) : try_vmlinux_places(lookup);
	return done;
}

int search_object(struct file_search *search, const char *module, const char *build_id,
		  struct search_result *ret)
{
	struct file_lookup lookup = { search, module, build_id, try_object, .found = ret };
	int done;

	*ret = (struct search_result){};
	done = try_local_files(&lookup);
	if (!done)
		done = try_download(&lookup, DOWNLOAD_DEBUGINFO);
	return min(done, 0);
}

int search_peek(struct file_search *search, const char *module, const char *build_id,
		struct image **ret)
{
	struct file_lookup lookup = { search, module, build_id, try_headers, .peeked = ret };

	*ret = NULL;
	return min(try_local_files(&lookup), 0);
}

static int try_packed(struct file_lookup *lookup, const char *stem)
{
	static const char *const suffixes[] = { "", ".gz", ".xz", ".zst" };
	char path[PATH_MAX];
	int done = 0;

	for (size_t i = 0; !done && i < ARRAY_SIZE(suffixes); i++) {
		snprintf(path, sizeof(path), "%s%s", stem, suffixes[i]);
		done = access(path, F_OK) ? 0 : lookup->try_file(lookup, path, LOG_DEBUG);
	}
	return done;
}

/* FILE.debug is split off FILE, and /usr/lib/debug mirrors the tree that it lies in. */
static int try_code_by_name(struct file_lookup *lookup, const char *debug_file)
{
	char *stem __cleanup(memory_release) = strdup(debug_file);
	char *suffix, *root;
	int done;

	if (!stem)
		return -ENOMEM;
	suffix = strrchr(stem, '.');
	if (suffix && strcmp(suffix, ".debug") == 0)
		*suffix = '\0';
	done = try_packed(lookup, stem);
	root = strstr(stem, DEBUG_ROOT "/");
	if (done || !root)
		return done;
	memmove(root, root + strlen(DEBUG_ROOT), strlen(root + strlen(DEBUG_ROOT)) + 1);
	return try_packed(lookup, stem);
}

static int try_code_places(struct file_lookup *lookup)
{
	const char *release = lookup->search->release;
	int done = 0;

	if (!release && lookup->build_id == running_build_id(NULL))
		release = running_release();
	for (size_t i = 0; is_file_name(release) && !done && i < ARRAY_SIZE(code_places); i++)
		done = try_packed(lookup, system_path(code_places[i], release).text);
	return done;
}

int search_code(struct file_search *search, struct object *object)
{
	const struct image *image = object->image;
	struct file_lookup lookup = { search, object->module, image->build_id, try_code,
				      .codeless = object };
	char *real __cleanup(memory_release) = NULL;
	int done;

	if (object->is_code_sought || !image->build_id || !image_lacks_code(image))
		return 0;
	object->is_code_sought = true;
	real = realpath(image->path, NULL);
	done = try_code_by_name(&lookup, image->path);
	if (!done && real && strcmp(real, image->path) != 0)
		done = try_code_by_name(&lookup, real);
	if (!done)
		done = object->module ? try_local_files(&lookup) : try_code_places(&lookup);
	if (!done)
		done = try_download(&lookup, DOWNLOAD_CODE);
	return min(done, 0);
}
