//go:build !linux || !(amd64 || arm64)

package store

func trim() error { return nil }
