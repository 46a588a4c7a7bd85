package main

import "muppa"

type reportFlag struct{}

func (reportFlag) write(*session, *muppa.Pruning, *muppa.Score, workFlags) error { return nil }
