package main

import (
	"errors"
	"fmt"

	"github.com/weir/weir/cmd/weir/internal/scaffold"
)

type newCmd struct {
	Dir    string `arg:"" help:"The folder to write. No file in it is overwritten."`
	Go     bool   `help:"Add a Go program with a loader, shared data and tests."`
	Module string `placeholder:"PATH" help:"The module's path, with --go. Default: the folder's name."`
}

func (c *newCmd) Validate() error {
	if c.Module != "" && !c.Go {
		return errors.New("--module needs --go")
	}
	return nil
}

func (c *newCmd) Run(con *console) error {
	err := scaffold.Write(c.Dir, scaffold.Config{Go: c.Go, Module: c.Module, Version: moduleVersion()})
	if err != nil {
		return err
	}
	next := "weir dev"
	if c.Go {
		next = "go mod tidy\n  weir dev"
	}
	_, err = fmt.Fprintf(con.out, "Wrote a site in five languages. To see it:\n\n  cd %s\n  %s\n", c.Dir, next)
	return err
}
