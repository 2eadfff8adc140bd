// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/pmus.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "trace/limits.h"
#include "util/compiler.h"
#include "util/containers/array.h"
#include "util/io/file.h"

DEFINE_RELEASE(directory_release, DIR *, closedir)

static int join_path(char path[PATH_MAX], const char *directory, const char *name)
{
	return snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX ? 0 : -ENAMETOOLONG;
}

static int read_line(const char *directory, const char *name, char **ret)
{
	char path[PATH_MAX];
	ssize_t len = join_path(path, directory, name);

	if (!len)
		len = file_read_all(path, ret);
	if (len < 0)
		return len;
	(*ret)[strcspn(*ret, "\n")] = '\0';
	return 0;
}

static int read_cpus(const char *directory, const char *name, struct idset *cpus)
{
	char *list __cleanup(memory_release) = NULL;
	int err = read_line(directory, name, &list);

	if (err)
		return err;
	return *list ? idset_parse(cpus, list, MAX_CPUS) : 0;
}

/* Only a core's PMU has the file "cpus". Those of caches and memory have "cpumask". */
static int add_if_core(struct pmus *pmus, const char *directory)
{
	struct idset cpus __cleanup(idset_clear) = {};
	char *type __cleanup(memory_release) = NULL;
	int err = read_cpus(directory, "cpus", &cpus);

	if (err)
		return err == -ENOENT ? 0 : err;
	err = read_line(directory, "type", &type);
	if (err)
		return err;
	if (array_reserve(&pmus->items, &pmus->capacity, pmus->count + 1))
		return -ENOMEM;
	pmus->items[pmus->count++] = (struct pmu){ strtoul(type, NULL, 10), cpus };
	cpus = (struct idset){};
	return 0;
}

/* Arm's PMUs list their offline CPUs too. */
static int match_online_cpus(struct pmus *pmus, const char *root)
{
	struct idset unserved __cleanup(idset_clear) = {};
	int err = read_cpus(root, "devices/system/cpu/online", &unserved);

	if (err)
		return err;
	for (struct pmu *pmu = pmus->items; pmu < pmus->items + pmus->count; pmu++) {
		for (long cpu = -1; (cpu = idset_next(&pmu->cpus, cpu + 1)) >= 0;)
			idset_remove(idset_has(&unserved, cpu) ? &unserved : &pmu->cpus, cpu);
	}
	pmus->partial = idset_next(&unserved, 0) >= 0;
	return 0;
}

int pmus_read(struct pmus *pmus, const char *root)
{
	DIR *directory __cleanup(directory_release) = NULL;
	char devices[PATH_MAX], device[PATH_MAX];
	int err = join_path(devices, root, "bus/event_source/devices");

	if (err)
		return err;
	directory = opendir(devices);
	if (!directory)
		return -errno;
	for (const struct dirent *entry; (entry = readdir(directory));) {
		err = join_path(device, devices, entry->d_name);
		if (!err)
			err = add_if_core(pmus, device);
		if (err)
			return err;
	}
	return pmus->count ? match_online_cpus(pmus, root) : 0;
}

void pmus_clear(struct pmus *pmus)
{
	for (size_t i = 0; i < pmus->count; i++)
		idset_clear(&pmus->items[i].cpus);
	free(pmus->items);
	*pmus = (struct pmus){};
}
