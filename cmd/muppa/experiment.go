package main

import "errors"

type experimentCommand struct{}

func (*experimentCommand) run(*session) (status, error) { return badInput, errors.ErrUnsupported }
