# SPDX-License-Identifier: GPL-2.0-only
# The man pages. The program builds and installs without rst2man.

RST2MAN ?= $(shell command -v rst2man || command -v rst2man.py)

man_sources := $(sort $(wildcard Documentation/inlay*.rst))
guides := $(filter-out $(man_sources),$(sort $(wildcard Documentation/*.rst)))
man_pages := $(if $(RST2MAN),$(man_sources:%.rst=$(O)/%.1))

$(O)/Documentation/%.1: Documentation/%.rst $(wildcard Documentation/options/*.txt)
	@mkdir -p $(@D)
	$(call say,MAN,$<)
	$(Q)$(RST2MAN) --halt=warning $< $@

.PHONY: man
man: $(man_pages)
	$(if $(RST2MAN),,@echo "no man pages: rst2man is missing (package python3-docutils)" >&2)

# The picture in the README. It needs tmux, SAMPLES, and in SOURCE the tree of the samples' kernel.
.PHONY: pictures
pictures: $(O)/inlay
	$(call say,SCREEN,Documentation/images/browse.svg)
	$(Q)cd '$(SAMPLES)/traces' && $(CURDIR)/scripts/screenshot 100x35 \
		'C /dst_output Enter z C /dev_hard_start_xmit Enter' $(abspath $<) browse -q \
		-k ../kernels/A/vmlinux --source '$(abspath $(SOURCE))' -G tcp_sendmsg --irqs=drop mix.txt \
		>$(abspath $(O))/browse.svg
	$(Q)mv $(O)/browse.svg Documentation/images/browse.svg
