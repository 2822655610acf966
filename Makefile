# Linux needs C libraries for the pairing window. Without them the build keeps the tray and shows the QR in the browser.
WINDOW := $(shell { command -v cc && { [ "$$(uname)" != Linux ] || pkg-config --exists gl x11 xcursor xi xinerama xrandr xxf86vm; }; } >/dev/null 2>&1 && echo 1 || echo 0)
GOLANGCI := .cache/golangci-2.12.2/bin/golangci-lint
MODULES := node_modules/.package-lock.json
BENCHMARK := go test -tags nogui -timeout 30m -run '^$$' -benchtime 1x

.PHONY: build run demo ui test test-tools test-tailscale bench bench-scale bench-peers race soak lint cross dist reference

build:
ifeq ($(WINDOW),0)
	@echo "No C compiler or no OpenGL and X11 headers: building without the pairing window. The QR will open in your browser."
endif
	CGO_ENABLED=$(WINDOW) go build -trimpath -ldflags='-s -w' -o reins .

run: build
	./reins

demo: build
	e2e/demo

ui: $(MODULES)
	npm run build

$(MODULES): package-lock.json
	npm ci --no-audit --no-fund

test-tools: $(MODULES)
	e2e/install-packages
	e2e/agents/install
	go mod download

# The end-to-end tests run programs that go test does not know about, so its cache must not answer for them.
test: test-tools
	go test -tags nogui -count=1 -timeout 30m ./...
	e2e/browser/run

# The Tailscale test against the real programs, which take minutes to build. It needs /dev/net/tun.
test-tailscale:
	cd e2e/tailscale && go build -o ../../.cache/tailscale/ . tool
	REINS_TEST_TAILSCALE=$(CURDIR)/.cache/tailscale go test -tags nogui -count=1 -run Tailscale ./e2e

# BENCH=-small only shows that the benchmarks work. ONLY picks parts, such as ONLY='start|idle'.
bench: test-tools
	$(BENCHMARK) -bench 'Targets/($(ONLY))' ./e2e/bench $(BENCH)

# Every feature, at its usual size and at ten times that.
bench-scale: test-tools
	$(BENCHMARK) -bench 'Scale/($(ONLY))' ./e2e/bench $(BENCH)

# Beside HAPI and CloudCLI, which it installs.
bench-peers: test-tools
	$(BENCHMARK) -exec $(CURDIR)/e2e/bench/peers -bench Peers ./e2e/bench $(BENCH)

# GOFLAGS reaches the reins that the end-to-end tests build. The detector multiplies memory, so tests of that are left out.
race: test-tools
	GOFLAGS="$$(go env GOFLAGS) -race" go test -tags nogui -count=1 -timeout 60m -skip 'TestMemory|TestPages' \
		$$(go list -tags nogui ./... | grep -v e2e/packages)

# Many more property cases, the long fault runs and the fuzzers. About an hour.
soak: test-tools test-tailscale race
	REINS_SOAK=1 go test -tags nogui -short -count=1 -timeout 60m ./...
	REINS_SOAK=1 go test -tags nogui -count=1 -timeout 90m -v ./e2e/faults
	e2e/fuzz

# The linter's usual cache mixes up two clones of one module.
lint: $(MODULES) $(GOLANGCI)
	go vet ./...
	GOLANGCI_LINT_CACHE=$(CURDIR)/.cache/golangci $(GOLANGCI) run ./...
	npm run check

$(GOLANGCI):
	if command -v micromamba >/dev/null; \
	then micromamba create --quiet --yes --prefix $(CURDIR)/$(dir $(@D)) --channel conda-forge golangci-lint=2.12.2; \
	else GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2; fi

# Without cgo: Windows gets the tray but no window, macOS neither.
cross:
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -trimpath -o dist/reins-windows-amd64.exe .
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -trimpath -tags nogui -o dist/reins-darwin-arm64 .

# PARTS chooses among linux, windows, macos and headless.
dist: $(MODULES)
	packaging/dist $(PARTS)

# Rewrites the tables of commands, settings and routes in docs/ from the program.
reference:
	REINS_WRITE_DOCS=1 go test -tags nogui -count=1 -run TestTheReference ./e2e
