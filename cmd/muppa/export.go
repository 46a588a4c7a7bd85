package main

import "errors"

type exportCommand struct{}

func (*exportCommand) run(*session) (status, error) { return badInput, errors.ErrUnsupported }
