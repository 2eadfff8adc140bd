// SPDX-License-Identifier: GPL-2.0-only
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

struct path {
	char text[PATH_MAX];
};

struct hunt {
	struct search *search;
	const char *module, *build_id;
	/* Like all steps of a hunt, returns 1 once it is over, else 0 or a negative errno. */
	int (*try_file)(struct hunt *hunt, const char *path, enum log_level level);
	union {
		struct found *found;
		struct image **peeked;
		struct object *codeless;
	};
};

/* A path of the system, which INLAY_SYSROOT moves elsewhere. Empty if it is too long. */
__printf(2, 3) static const char *system_path(struct path *path, const char *format, ...)
{
	size_t len = snprintf(path->text, sizeof(path->text), "%s", getenv("INLAY_SYSROOT") ?: "");
	va_list args;

	va_start(args, format);
	if (len < sizeof(path->text))
		len += vsnprintf(path->text + len, sizeof(path->text) - len, format, args);
	va_end(args);
	return len < sizeof(path->text) ? path->text : "";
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
	struct path path;

	if (!module)
		return build_id_from_notes(system_path(&path, "/sys/kernel/notes"));
	if (!is_file_name(module))
		return NULL;
	return build_id_from_notes(
		system_path(&path, "/sys/module/%s/notes/.note.gnu.build-id", module));
}

const char *running_release(void)
{
	char *text __cleanup(memory_release) = NULL;
	struct path path;

	if (file_read_all(system_path(&path, "/proc/sys/kernel/osrelease"), &text) < 0)
		return NULL;
	return intern_bytes(text, strcspn(text, "\n"));
}

void search_clear(struct search *search)
{
	module_index_clear(&search->modules);
}

static int try_object(struct hunt *hunt, const char *path, enum log_level level)
{
	struct object *object;
	int err = debuginfo_open(hunt->search->debuginfo, path, hunt->module, level, &object);

	if (err)
		return err == -ENOMEM ? err : 0;
	if (hunt->build_id && object->image->build_id != hunt->build_id) {
		log_debug("%s: of another build", path);
		hunt->found->other_build = hunt->found->other_build ?: object;
		return 0;
	}
	log_debug("%s: using it for %s", path, hunt->module ?: "the kernel");
	hunt->found->object = object;
	return 1;
}

static int try_headers(struct hunt *hunt, const char *path, enum log_level level)
{
	struct image *image __cleanup(image_release) = NULL;
	int err = image_open(path, LOG_DEBUG, &image);

	if (err)
		return err == -ENOMEM ? err : 0;
	if (hunt->build_id && image->build_id != hunt->build_id)
		return 0;
	*hunt->peeked = take(image);
	return 1;
}

static int try_code(struct hunt *hunt, const char *path, enum log_level level)
{
	return object_borrow_code(hunt->codeless, path);
}

static int try_index(struct hunt *hunt, const struct module_index *index, enum log_level level)
{
	const struct strlist *paths = module_index_find(index, hunt->module);
	int done = 0;

	for (size_t i = 0; paths && !done && i < paths->count; i++)
		done = hunt->try_file(hunt, paths->items[i], level);
	return done;
}

static int try_build_id_link(struct hunt *hunt)
{
	struct path path;

	if (!is_build_id(hunt->build_id))
		return 0;
	system_path(&path, DEBUG_ROOT "/.build-id/%.2s/%s.debug", hunt->build_id,
		    hunt->build_id + 2);
	return hunt->try_file(hunt, path.text, LOG_DEBUG);
}

static int try_download(struct hunt *hunt, enum download kind)
{
	const char *path;

	if (!hunt->search->debuginfo->config->debuginfod || !is_build_id(hunt->build_id))
		return 0;
	path = download_file(kind, hunt->build_id, hunt->module ?: "vmlinux");
	return path ? hunt->try_file(hunt, path, LOG_WARNING) : 0;
}

static int try_vmlinux_places(struct hunt *hunt)
{
	const char *release = hunt->search->release;
	struct path path;
	int done = 0;

	for (size_t i = 0; is_file_name(release) && !done && i < ARRAY_SIZE(vmlinux_places); i++)
		done = hunt->try_file(hunt, system_path(&path, vmlinux_places[i], release),
				      LOG_DEBUG);
	return done;
}

/* vmlinux may lie in a build tree, among copied modules, or in an unpacked debug package. */
static int index_beside_vmlinux(struct search *search)
{
	char *real __cleanup(memory_release) = realpath(search->vmlinux->image->path, NULL);
	const char *directory = real ? dirname(real) : NULL;
	struct path path;
	int err;

	if (!directory)
		return 0;
	err = module_index_add_tree(&search->modules, directory, false);
	if (!err)
		err = module_index_add_build(&search->modules, directory);
	if (err || !is_file_name(search->release))
		return err;
	if (strcmp(strrchr(directory, '/') ?: "", "/boot") == 0)
		snprintf(path.text, sizeof(path.text), "%s/../lib/modules/%s", directory,
			 search->release);
	else
		snprintf(path.text, sizeof(path.text), "%s/../../modules/%s", directory,
			 search->release);
	return module_index_add_tree(&search->modules, path.text, true);
}

static int index_modules(struct search *search)
{
	int err = search->vmlinux ? index_beside_vmlinux(search) : 0;
	struct path path;

	search->is_indexed = true;
	if (!is_file_name(search->release))
		return err;
	for (size_t i = 0; !err && i < ARRAY_SIZE(module_places); i++)
		err = module_index_add_tree(&search->modules,
					    system_path(&path, module_places[i], search->release),
					    true);
	return err   ?:
		       module_index_add_build(&search->modules,
					      system_path(&path, "/lib/modules/%s/build",
							  search->release));
}

static int try_module_places(struct hunt *hunt)
{
	int err = hunt->search->is_indexed ? 0 : index_modules(hunt->search);

	return err ?: try_index(hunt, &hunt->search->modules, LOG_DEBUG);
}

/* A directory may hold a stripped module beside its debug file, which is no cause for a warning. */
static int try_named_modules(struct hunt *hunt)
{
	const struct module_index *named = &hunt->search->debuginfo->named_modules;
	int done = try_index(hunt, named, LOG_DEBUG);

	return done ? done : try_index(hunt, named, LOG_WARNING);
}

static int try_local_files(struct hunt *hunt)
{
	int done = hunt->module ? try_named_modules(hunt) : 0;

	if (!done)
		done = try_build_id_link(hunt);
	if (!done)
		done = hunt->module ? try_module_places(hunt) : try_vmlinux_places(hunt);
	return done;
}

int search_object(struct search *search, const char *module, const char *build_id,
		  struct found *ret)
{
	struct hunt hunt = { search, module, build_id, try_object, .found = ret };
	int done;

	*ret = (struct found){};
	done = try_local_files(&hunt);
	if (!done)
		done = try_download(&hunt, DOWNLOAD_DEBUGINFO);
	return min(done, 0);
}

int search_peek(struct search *search, const char *module, const char *build_id, struct image **ret)
{
	struct hunt hunt = { search, module, build_id, try_headers, .peeked = ret };
	int done;

	*ret = NULL;
	done = try_local_files(&hunt);
	return min(done, 0);
}

static int try_packed(struct hunt *hunt, const char *stem)
{
	static const char *const suffixes[] = { "", ".gz", ".xz", ".zst" };
	struct path path;
	int done = 0;

	for (size_t i = 0; !done && i < ARRAY_SIZE(suffixes); i++) {
		snprintf(path.text, sizeof(path.text), "%s%s", stem, suffixes[i]);
		done = access(path.text, F_OK) ? 0 : hunt->try_file(hunt, path.text, LOG_DEBUG);
	}
	return done;
}

/* FILE.debug is split off FILE, and /usr/lib/debug mirrors the tree that it lies in. */
static int try_code_by_name(struct hunt *hunt, const char *debug_file)
{
	char *stem __cleanup(memory_release) = strdup(debug_file);
	char *suffix, *root;
	int done;

	if (!stem)
		return -ENOMEM;
	suffix = strrchr(stem, '.');
	if (suffix && strcmp(suffix, ".debug") == 0)
		*suffix = '\0';
	done = try_packed(hunt, stem);
	root = strstr(stem, DEBUG_ROOT "/");
	if (done || !root)
		return done;
	memmove(root, root + strlen(DEBUG_ROOT), strlen(root + strlen(DEBUG_ROOT)) + 1);
	return try_packed(hunt, stem);
}

static int try_code_places(struct hunt *hunt)
{
	const char *release = hunt->search->release;
	struct path path;
	int done = 0;

	if (!release && hunt->build_id == running_build_id(NULL))
		release = running_release();
	for (size_t i = 0; is_file_name(release) && !done && i < ARRAY_SIZE(code_places); i++)
		done = try_packed(hunt, system_path(&path, code_places[i], release));
	return done;
}

int search_code(struct search *search, struct object *object)
{
	const struct image *image = object->image;
	struct hunt hunt = { search, object->module, image->build_id, try_code,
			     .codeless = object };
	char *real __cleanup(memory_release) = NULL;
	int done;

	if (object->is_code_sought || !image->build_id || !image_lacks_code(image))
		return 0;
	object->is_code_sought = true;
	real = realpath(image->path, NULL);
	done = try_code_by_name(&hunt, image->path);
	if (!done && real && strcmp(real, image->path) != 0)
		done = try_code_by_name(&hunt, real);
	if (!done)
		done = object->module ? try_local_files(&hunt) : try_code_places(&hunt);
	if (!done)
		done = try_download(&hunt, DOWNLOAD_CODE);
	return min(done, 0);
}
