package main

import (
	"cmp"
	"time"

	"muppa/dedup"
	"muppa/internal/format/external"
	"muppa/pool"
)

type checkerFlag struct {
	Checker string           `help:"Let another program compare the pairs: tchecker, jar:PATH or cmd:PROGRAM." placeholder:"CHECKER"`
	Limit   checkerLimitFlag `embed:""`
}

type checkerLimitFlag struct {
	CheckerTimeout time.Duration `help:"Kill a --checker that takes longer than this for one pair." default:"200s" placeholder:"200s" type:"seconds"`
}

func (f checkerLimitFlag) find(spec string) (*external.Checker, error) {
	return external.Find(spec, f.CheckerTimeout)
}

// Validate reports a missing program before any model is read.
func (f checkerFlag) Validate() (err error) {
	if f.Checker != "" {
		_, err = f.Limit.find(f.Checker)
	}
	return err
}

// attach puts the chosen checker, if any, into the options for pruning a pool.
func (f checkerFlag) attach(models *pool.Pool, o *dedup.Options) (release func(), err error) {
	if f.Checker == "" {
		return func() {}, nil
	}
	checker, err := f.Limit.find(f.Checker)
	if err != nil {
		return nil, err
	}
	if !checker.KeepsScope() { // the result must not claim what the program never heard of
		models.Comparison = pool.Comparison{Observed: []string{}, Warnings: []string{ownScope(checker)}}
	}
	o.Strategy = cmp.Or(o.Strategy, dedup.ParallelTI)
	o.Checker, release, err = checker.Attach(models, o.Budget)
	return release, err
}

func ownScope(checker *external.Checker) string {
	return checker.Name + " gets the UPPAAL files alone, and decides for itself what to compare and observe"
}
