PREFIX ?= $(HOME)/.local

# What make dist builds for. With LLVM=19, its packages depend on that release and not on 22.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# More options for cmd/internal/bench, as in: make bench BENCHFLAGS='-targets gfx90a -files ^b'
BENCHFLAGS ?=

# The same for cmd/internal/hunt, as in: make hunt HUNTFLAGS='-targets gfx90a -budget 1h'
HUNTFLAGS ?=

TRICC_TEST_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tricc-dev
export TRICC_TEST_TOOLS

# A static tricc starts sooner.
export CGO_ENABLED = 0

.PHONY: build install dist demo examples test lint corpus bench hunt clean test-tools nvcc

build:
	go build -o bin/ ./cmd/tricc ./cmd/tricc-run
	@packaging/archivers bin

install: build
	packaging/stage "$(DESTDIR)$(PREFIX)" bin/tricc bin/tricc-run

dist: build
	packaging/dist $(PLATFORMS)

demo: build
	@scripts/demo-tools
	$(MAKE) -C examples TRICC=../bin/tricc OUT=../build
	@echo "The compiled examples are in build/. Now one of them runs on three targets:"
	bin/tricc run examples/reduce.cl --offload-arch=spirv64,gfx90a,sm_80 --global 1024 --arg 'f32[]=1..4096' --arg 'f32[4]' --arg u32=4096

examples: build
	@scripts/demo-tools
	@scripts/examples

test: test-tools
	@scripts/test

lint:
	@scripts/lint

bench: nvcc
corpus bench: build test-tools
	go run ./cmd/internal/bench $@ -tricc bin/tricc -tools "$$TRICC_TEST_TOOLS" $(BENCHFLAGS)

hunt: build test-tools
	go run ./cmd/internal/hunt -tricc bin/tricc $(HUNTFLAGS)

test-tools:
	@scripts/test-tools

nvcc:
	@scripts/nvcc

clean:
	rm -rf bin build dist
