VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X takeover/internal/cli.version=$(VERSION)

.PHONY: build test lint e2e wine bench demo dist

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o bin/takeover ./cmd/takeover

test:
	go test ./...

lint:
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet -tags e2e ./...
	golangci-lint run

e2e:
	go test -tags e2e -count=1 -timeout 40m ./e2e/...

# The unit tests and the handover loop, as Windows programs.
wine:
	tools/wine/test -timeout 15m ./internal/...
	tools/wine/test -run '^TestLoop' ./cmd/takeover

bench: build
	go run ./tools/bench bin/takeover

demo: build
	@go run ./tools/demo bin/takeover

dist:
	go run ./tools/dist -version '$(VERSION)'
