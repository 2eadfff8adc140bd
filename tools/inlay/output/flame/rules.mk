# SPDX-License-Identifier: GPL-2.0-only
# The flame graph's viewer goes into the program as lists of bytes.

viewer := $(src)/output/flame/viewer

$(O)/viewer/style.inc: $(viewer)/style.css
$(O)/viewer/script.inc: $(patsubst %,$(viewer)/%.js,\
	data elements text details modes tree search header draw keys address main)

$(O)/viewer/style.inc $(O)/viewer/script.inc:
	@mkdir -p $(@D)
	$(call say,EMBED,$@)
	$(Q)od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g' >$@

$(O)/$(src)/output/flame/svg.o: $(O)/viewer/style.inc $(O)/viewer/script.inc
