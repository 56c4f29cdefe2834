# Builds a library for SPIR-V, AMD and NVIDIA. `make install` takes PREFIX and DESTDIR.

include $(shell tricc -print-file-name=tricc.mk)
ease.library: curves.cl clocks.cl include/ease.h
install: ease.install

clean:
	rm -rf ease.library .tricc
.PHONY: install clean
