package main

import (
	"muppa"
	"muppa/dedup"
)

type checkerFlag struct{}

func (checkerFlag) attach(*muppa.Pool, *dedup.Options) (release func(), err error) {
	return func() {}, nil
}
