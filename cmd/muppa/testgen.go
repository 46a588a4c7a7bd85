package main

import "errors"

type testgenCommand struct{}

func (*testgenCommand) run(*session) (status, error) { return badInput, errors.ErrUnsupported }
