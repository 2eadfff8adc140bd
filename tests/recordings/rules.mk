# SPDX-License-Identifier: GPL-2.0-only

make_recording := $(O)/tests/recordings/make-recording

$(make_recording): %: %.o $(O)/libsupport.a $(O)/libinlay.a
	$(call say,LINK,$@)
	$(Q)$(link)

check-programs: $(make_recording)

# Small recordings of each layout for the fuzzer, and trace-cmd's other forms of them if it is there.
.PHONY: recording-seeds
fuzz-seeds: recording-seeds
recording-seeds: seeds = $(O)/fuzz/corpus/recording
recording-seeds: $(make_recording)
	$(Q)mkdir -p $(seeds)
	$(Q)for era in 0 1 2; do for kind in part dat; do \
		$< $(seeds)/seed$$era.$$kind era=$$era big-endian=$$((era == 1)) 32-bit=$$((era == 1)) \
			function-stream=$$((era == 2)) args=1 cpus=2 page-size=512 calls=12 lifetime=3 \
			loss-interval=8 2>/dev/null || exit; \
	done; done
	$(Q)$< $(seeds)/seed.dat calls=12 2>/dev/null
	$(Q)if command -v trace-cmd >/dev/null; then for compression in none zstd; do \
		trace-cmd convert -i $(seeds)/seed.dat -o $(seeds)/seed-$$compression.dat \
			--file-version 7 --compression $$compression >/dev/null 2>&1 || exit; \
	done; fi

# The last pages of such recordings, after the byte that names their layout.
.PHONY: pages-seeds
fuzz-seeds: pages-seeds
pages-seeds: seeds = $(O)/fuzz/corpus/pages
pages-seeds: $(make_recording)
	$(Q)mkdir -p $(seeds)
	$(Q)for era in 0 1 2; do \
		$< $(seeds)/whole era=$$era function-stream=1 page-size=256 calls=12 lifetime=3 \
			loss-interval=8 2>/dev/null || exit; \
		{ printf "\\04$$era"; tail -c 2048 $(seeds)/whole; } >$(seeds)/seed$$era; \
	done; rm $(seeds)/whole
