// SPDX-License-Identifier: GPL-2.0-only
/* Opens an ELF file, checks that it is whole, and hands out its sections. */
#include "symbols/elf/image.h"

#include <ctype.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>

#include "symbols/elf/build_id.h"
#include "symbols/elf/image_file.h"
#include "util/containers/intern.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

static int refuse_corrupt(const struct image *image, enum log_level level, const char *cause)
{
	log_message(level, "%s: the file is cut short or corrupt: %s\ncopy or build it again",
		    image->path, cause);
	return -EBADMSG;
}

static int read_sections(struct image *image, enum log_level level)
{
	size_t file_size, names, count;
	const char *file = elf_rawfile(image->elf, &file_size);

	/* libelf reports no sections if their headers lie past the end of the file. */
	if (!file || elf_getshdrnum(image->elf, &count) || !count ||
	    elf_getshdrstrndx(image->elf, &names))
		return refuse_corrupt(image, level, "its section headers are missing");

	free(image->sections);
	image->nr_sections = 0;
	image->sections = calloc(count, sizeof(*image->sections));
	if (!image->sections)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		struct section *section = &image->sections[i];
		GElf_Shdr header;

		if (!gelf_getshdr(elf_getscn(image->elf, i), &header))
			return refuse_corrupt(image, level, elf_errmsg(-1));
		section->name = elf_strptr(image->elf, names, header.sh_name);
		if (!section->name)
			return refuse_corrupt(image, level, "a section has no name");
		section->address = header.sh_addr;
		section->size = header.sh_size;
		section->alignment = header.sh_addralign;
		section->is_loaded = header.sh_flags & SHF_ALLOC;
		section->is_code = section->is_loaded && (header.sh_flags & SHF_EXECINSTR);
		/* Once libdw has unpacked a debug section, its header no longer fits the file. */
		if (!i || header.sh_type == SHT_NOBITS || (image->dwarf && !section->is_loaded))
			continue;
		if (header.sh_offset > file_size || header.sh_size > file_size - header.sh_offset)
			return refuse_corrupt(image, level, "a section lies past its end");
		section->bytes = (const uint8_t *)file + header.sh_offset;
	}
	image->nr_sections = count;
	return 0;
}

/* The index of the section, or 0 if there is none or it is empty. */
static size_t find_content(const struct image *image, const char *name)
{
	for (size_t i = 1; i < image->nr_sections; i++) {
		const struct section *section = &image->sections[i];

		if (section->bytes && section->size && strcmp(section->name, name) == 0)
			return i;
	}
	return 0;
}

static bool needs_missing_zstd(const struct image *image, size_t index)
{
	Elf_Scn *section = elf_getscn(image->elf, index);
	GElf_Chdr header;

	if (!gelf_getchdr(section, &header) || header.ch_type != ELFCOMPRESS_ZSTD)
		return false;
	return elf_compress(section, 0, 0) < 0;
}

static int check_debug_info(const struct image *image, enum log_level level)
{
	size_t info = find_content(image, ".debug_info");
	const char *lack = NULL;

	if (!info && !find_content(image, ".zdebug_info"))
		lack = "no debug info: it is stripped, or was built without CONFIG_DEBUG_INFO";
	else if (!find_content(image, ".symtab"))
		lack = "no symbol table: it is stripped";
	if (lack) {
		log_message(level,
			    "%s: %s\n"
			    "use the file from the build tree, or from the kernel's debug package",
			    image->path, lack);
		return -ENODATA;
	}
	if (info && needs_missing_zstd(image, info)) {
		log_message(
			level,
			"%s: its debug info is compressed with zstd, which this libelf cannot unpack\n"
			"use elfutils 0.189 or later, or run: objcopy --decompress-debug-sections FILE",
			image->path);
		return -ENOTSUP;
	}
	return 0;
}

static int read_headers(struct image *image, enum log_level level)
{
	GElf_Ehdr header;
	const void *id;
	ssize_t id_size;
	int err;

	elf_version(EV_CURRENT);
	image->elf = elf_begin(image->fd, ELF_C_READ_MMAP, NULL);
	if (!image->elf || !gelf_getehdr(image->elf, &header))
		return refuse_corrupt(image, level, "its ELF header is not valid");
	image->machine = header.e_machine;
	image->is_module = header.e_type == ET_REL;

	err = read_sections(image, level);
	if (err)
		return err;
	id_size = dwelf_elf_gnu_build_id(image->elf, &id);
	if (id_size <= 0)
		return 0;
	image->build_id = build_id_format(id, id_size);
	return image->build_id ? 0 : -ENOMEM;
}

/* Takes @fd, which may be an error. */
static int open_fd(int fd, const char *path, enum log_level level, struct image **ret)
{
	struct image *image __cleanup(image_release) = calloc(1, sizeof(*image));
	int err;

	if (!image) {
		fd_release(&fd);
		return -ENOMEM;
	}
	image->fd = fd;
	if (image->fd < 0)
		return image->fd;
	image->path = intern(path);
	if (!image->path)
		return -ENOMEM;

	err = read_headers(image, level);
	if (err)
		return err;
	*ret = take(image);
	return 0;
}

int image_open(const char *path, enum log_level level, struct image **ret)
{
	struct image *image __cleanup(image_release) = NULL;
	int err = open_fd(image_file_open(path, level), path, level, &image);

	if (!err)
		err = check_debug_info(image, level);
	if (!err)
		*ret = take(image);
	return err;
}

int image_open_code(const char *path, enum log_level level, struct image **ret)
{
	return open_fd(image_file_open_boot(path, level), path, level, ret);
}

void image_free(struct image *image)
{
	if (!image)
		return;
	if (image->dwfl) {
		dwfl_end(image->dwfl);
	} else {
		dwarf_end(image->dwarf);
		elf_end(image->elf);
	}
	image_free(image->code);
	fd_release(&image->fd);
	free(image->sections);
	free(image);
}

/* libdwfl's own search would ask debuginfod, unasked. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			     const char *file, const char *link, GElf_Word crc, char **path)
{
	return -1;
}

/* libdwfl before 0.195 misplaces sections that already have addresses. */
static int open_for_layout(const struct image *image)
{
	for (size_t i = 0; i < image->nr_sections; i++) {
		if (image->sections[i].address)
			return image_file_without_addresses(image->elf);
	}
	return fcntl(image->fd, F_DUPFD_CLOEXEC, 0);
}

static int load_module(struct image *image, enum log_level level)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_no_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	int fd = open_for_layout(image);
	Dwfl_Module *module;
	Dwarf_Addr bias;

	if (fd < 0) {
		log_message(level, "%s: cannot make a working copy: %s", image->path,
			    strerror(errno));
		return -EIO;
	}
	image->dwfl = dwfl_begin(&callbacks);
	if (!image->dwfl) {
		close(fd);
		return -ENOMEM;
	}
	image->nr_sections = 0;
	elf_end(take(image->elf));

	/* On success the descriptor is libdwfl's. */
	module = dwfl_report_offline(image->dwfl, "", image->path, fd);
	if (!module)
		close(fd);
	if (module && dwfl_report_end(image->dwfl, NULL, NULL) == 0)
		image->dwarf = dwfl_module_getdwarf(module, &bias);
	if (!image->dwarf)
		return refuse_corrupt(image, level, dwfl_errmsg(-1));

	/* Unlike dwfl_module_getelf(), this leaves the code and its relocations as they are. */
	image->elf = dwarf_getelf(image->dwarf);
	return read_sections(image, level);
}

int image_load(struct image *image, enum log_level level)
{
	if (image->is_module)
		return load_module(image, level);
	image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	return image->dwarf ? 0 : refuse_corrupt(image, level, dwarf_errmsg(-1));
}

bool image_lacks_code(const struct image *image)
{
	for (size_t i = 1; i < image->nr_sections; i++) {
		if (image->sections[i].is_code && image->sections[i].bytes)
			return false;
	}
	return image_section_named(image, ".text");
}

/* The next loaded section after *@index that is not empty, or NULL. */
static struct section *next_loaded(const struct image *image, size_t *index)
{
	while (++*index < image->nr_sections) {
		if (image->sections[*index].is_loaded && image->sections[*index].size)
			return &image->sections[*index];
	}
	return NULL;
}

/* Stripping renumbers the sections, but keeps the order of those that are loaded. */
static bool has_same_sections(const struct image *image, const struct image *code)
{
	for (size_t i = 0, j = 0;;) {
		const struct section *own = next_loaded(image, &i), *lent = next_loaded(code, &j);

		if (!own || !lent)
			return !own && !lent;
		if (strcmp(own->name, lent->name) != 0 || (own->is_code && own->size != lent->size))
			return false;
	}
}

bool image_borrow_code(struct image *image, struct image *code)
{
	struct section *own;

	if (!image->build_id || code->build_id != image->build_id || image_lacks_code(code) ||
	    code->is_module != image->is_module || !has_same_sections(image, code) ||
	    (code->is_module && !find_content(code, ".symtab")))
		return false;
	for (size_t i = 0, j = 0; (own = next_loaded(image, &i));) {
		struct section *lent = next_loaded(code, &j);

		lent->address = own->address;
		if (lent->size == own->size)
			own->bytes = lent->bytes;
	}
	image->code = code;
	return true;
}

const struct section *image_section(const struct image *image, size_t index)
{
	return index && index < image->nr_sections ? &image->sections[index] : NULL;
}

const struct section *image_section_named(const struct image *image, const char *name)
{
	for (size_t i = 1; i < image->nr_sections; i++) {
		if (image->sections[i].is_loaded && strcmp(image->sections[i].name, name) == 0)
			return &image->sections[i];
	}
	return NULL;
}

const struct section *image_section_at(const struct image *image, uint64_t address)
{
	for (size_t i = 1; i < image->nr_sections; i++) {
		const struct section *section = &image->sections[i];

		if (section->is_loaded && address - section->address < section->size)
			return section;
	}
	return NULL;
}

Elf_Scn *image_elf_section(const struct image *image, const char *name)
{
	for (size_t i = 1; i < image->nr_sections; i++) {
		if (strcmp(image->sections[i].name, name) == 0)
			return elf_getscn(image->elf, i);
	}
	return NULL;
}

const uint8_t *image_bytes(const struct image *image, uint64_t address, uint64_t size)
{
	const struct section *section = image_section_at(image, address);

	if (!section || !section->bytes || size > section->size - (address - section->address))
		return NULL;
	return section->bytes + (address - section->address);
}

const char *image_module_name(const struct image *image)
{
	static const char key[] = "name=";
	const struct section *section = image_section_named(image, ".modinfo");

	if (!section || !section->bytes)
		return NULL;
	for (size_t at = 0, len; at < section->size; at += len + 1) {
		const char *field = (const char *)section->bytes + at;

		len = strnlen(field, section->size - at);
		if (len > strlen(key) && memcmp(field, key, strlen(key)) == 0)
			return intern_bytes(field + strlen(key), len - strlen(key));
	}
	return NULL;
}

const char *image_release_name(const struct image *image)
{
	static const char banner[] = "Linux version ";
	const struct section *section = image_section_named(image, ".rodata");
	const uint8_t *at, *end;

	if (!section || !section->bytes)
		return NULL;
	end = section->bytes + section->size;
	for (at = section->bytes; (at = memmem(at, end - at, banner, strlen(banner)));) {
		const uint8_t *space;

		at += strlen(banner);
		space = memchr(at, ' ', end - at);
		if (space && isdigit(*at))
			return intern_bytes(at, space - at);
	}
	return NULL;
}
