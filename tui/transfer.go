package tui

type transferBackend interface{}

func transferKeys(*root, transferBackend) []binding { return nil }
