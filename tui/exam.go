package tui

type examBackend interface{}

func examKeys(*root, examBackend) []binding { return nil }
